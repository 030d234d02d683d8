// The JIT module's entry point: it sets up LLVM, optimises the kernels and links them with ORC.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>
#include <mutex>
#include <string>

#include "runtime/jit/kernel.h"
#include "runtime/jit/loader.h"

namespace muster::jit {
namespace {

/// The kernels are already vector code, and need only tidying. LLVM's full pipeline takes several
/// times as long over them.
constexpr const char* kPasses =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-"
    "rotate,licm),dse,adce)";

/// Each extra vector repeats the code, so a long program runs fewer to keep compilation short.
constexpr int32_t kInstructionBudget = 6000;

template <class Result>
Result or_unavailable(llvm::Expected<Result> result) {
  if (!result) throw Unavailable("the JIT cannot run here: " + llvm::toString(result.takeError()));
  return std::move(*result);
}

void demand_success(llvm::Error error) {
  if (error) throw ir::InternalError(llvm::toString(std::move(error)));
}

Target choose_target(const ir::Program& program, const Options& options,
                     llvm::orc::JITTargetMachineBuilder& machine) {
  const auto features = llvm::sys::getHostCPUFeatures();
  const bool has_avx512 = features.lookup("avx512f") && options.widest_vector >= 16;
  const bool has_avx2 = features.lookup("avx2") && options.widest_vector >= 8;
  Target target{.permutes_one = has_avx2, .permutes_two = has_avx512};
  if (has_avx2) target.width = has_avx512 ? 16 : 8;
  // A narrow vector gets the instructions of the processors that have no wider one.
  if (features.lookup("avx512f") && !has_avx512) machine.getFeatures().AddFeature("avx512f", false);
  if (features.lookup("avx") && !has_avx2) machine.getFeatures().AddFeature("avx", false);

  int32_t instructions = 0;
  for (const ir::Function* function : program.sequence()) instructions += function->size();
  target.vectors = has_avx512 ? 4 : 2;
  while (target.vectors > 1 && instructions * target.vectors > kInstructionBudget) {
    target.vectors /= 2;
  }
  return target;
}

std::string kernel_name(size_t place) { return "kernel" + std::to_string(place); }

void write_kernels(llvm::Module& module, const ir::Program& program, Target target) {
  LaneBuilder lanes(module, target);
  const ir::SlotLayout layout(program);
  llvm::Type* number = lanes.ir().getInt32Ty();
  auto* type = llvm::FunctionType::get(number, {lanes.ir().getPtrTy(), number}, false);
  const auto sequence = program.sequence();
  for (size_t place = 0; place < sequence.size(); ++place) {
    if (sequence[place]->code.empty()) continue;
    auto* kernel =
        llvm::Function::Create(type, llvm::Function::ExternalLinkage, kernel_name(place), module);
    kernel->addParamAttr(0, llvm::Attribute::NoAlias);
    kernel->addFnAttr(llvm::Attribute::NoUnwind);
    // Without these, LLVM splits 512-bit vectors in two on processors that it tunes for 256.
    kernel->addFnAttr("min-legal-vector-width", std::to_string(target.width * 32));
    kernel->addFnAttr("prefer-vector-width", std::to_string(target.width * 32));
    write_kernel(lanes, kernel, program, layout, *sequence[place]);
  }
  std::string problems;
  llvm::raw_string_ostream report(problems);
  if (llvm::verifyModule(module, &report)) throw ir::InternalError("bad LLVM IR: " + problems);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graphs;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
  llvm::ModulePassManager passes;
  demand_success(builder.parsePassPipeline(passes, kPasses));
  passes.run(module, modules);
}

std::string assembly_of(const llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(*llvm::CloneModule(module));
  return std::string(text);
}

class OrcCode final : public MachineCode {
 public:
  OrcCode(const ir::Program& program, const Options& options) {
    auto host = or_unavailable(llvm::orc::JITTargetMachineBuilder::detectHost());
    const Target target = choose_target(program, options, host);
    lanes = target.lanes();
    const auto machine = or_unavailable(host.createTargetMachine());
    // Kernels call nothing, so they are given none of the process's symbols.
    jit_ = or_unavailable(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(host)
                              .setLinkProcessSymbolsByDefault(false)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create());

    auto context = std::make_unique<llvm::LLVMContext>();
    context->setDiscardValueNames(true);
    auto module = std::make_unique<llvm::Module>("muster", *context);
    module->setDataLayout(jit_->getDataLayout());
    module->setTargetTriple(jit_->getTargetTriple().str());
    write_kernels(*module, program, target);
    optimise(*module, *machine);
    if (options.keep_assembly) assembly = assembly_of(*module, *machine);
    demand_success(jit_->addIRModule({std::move(module), std::move(context)}));

    for (const ir::Function* function : program.sequence()) {
      const std::string name = kernel_name(kernels.size());
      kernels.push_back(
          function->code.empty() ? nullptr : or_unavailable(jit_->lookup(name)).toPtr<Kernel>());
    }
  }

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

std::unique_ptr<MachineCode> compile_with_orc(const ir::Program& program, const Options& options) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  return std::make_unique<OrcCode>(program, options);
}

}  // namespace
}  // namespace muster::jit

extern "C" [[gnu::visibility("default")]] const muster::jit::Compiler muster_jit_compiler =
    muster::jit::compile_with_orc;
