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

#include "runtime/batch/accelerators.h"
#include "runtime/jit/game_kernel.h"
#include "runtime/jit/group_kernels.h"
#include "runtime/jit/row_kernel.h"
#include "runtime/jit/wide_masks.h"
#include "runtime/passes/batch_functions.h"

namespace muster::jit {
namespace {

/// Each extra vector repeats the code that works on words, so a long program runs fewer to keep
/// compilation short.
constexpr int32_t kInstructionBudget = 4000;
constexpr int32_t kInstructionsInRoll = 20;
/// The same goes for each thread's memory.
constexpr size_t kLargestFrame = size_t{64} << 20U;

template <class Result>
Result or_unavailable(llvm::Expected<Result> result) {
  if (!result) throw NoJit("the JIT cannot run here: " + llvm::toString(result.takeError()));
  return std::move(*result);
}

void demand_success(llvm::Error error) {
  if (error) throw ir::InternalError(llvm::toString(std::move(error)));
}

Target choose_target(const Options& options, llvm::orc::JITTargetMachineBuilder& machine) {
  const auto features = llvm::sys::getHostCPUFeatures();
  const bool has_avx512 = features.lookup("avx512bw") && options.widest_vector >= 16;
  const bool has_avx2 = features.lookup("avx2") && options.widest_vector >= 8;
  Target target{.permutes_one = has_avx2, .permutes_two = has_avx512};
  if (has_avx2) target.width = has_avx512 ? 16 : 8;
  // A narrow vector gets the instructions of the processors that have no wider one.
  if (features.lookup("avx512f") && !has_avx512) machine.getFeatures().AddFeature("avx512f", false);
  if (features.lookup("avx") && !has_avx2) machine.getFeatures().AddFeature("avx", false);
  return target;
}

int32_t vectors_for(const ir::Program& program, const FrameLayout& layout, const Target& target) {
  int32_t on_words = 0;
  for (const ir::Function* function : program.sequence()) {
    for (const ir::Instruction& instruction : function->code) {
      on_words += ir::is_chance(instruction.op)
                      ? kInstructionsInRoll
                      : static_cast<int32_t>(!bias_for(instruction.range));
    }
  }
  // A walk takes two at a time. More would only be more code, and bytes gain little there.
  int32_t vectors = layout.plan.is_mostly_words() ? 2 : 4;
  while (vectors > 1 && (on_words * vectors > kInstructionBudget ||
                         layout.bytes_for_each_lane() * target.width * vectors > kLargestFrame))
    vectors /= 2;
  return vectors;
}

/// The kernels are already vector code, and need only tidying. LLVM's full pipeline takes several
/// times as long over them.
std::string passes_for(const llvm::Module& module) {
  // Combining instructions gains a tenth in speed, but its time grows faster than the code does.
  constexpr unsigned kMostCombined = 30'000;
  const std::string tidying = module.getInstructionCount() > kMostCombined
                                  ? "instsimplify"
                                  : "instcombine<no-verify-fixpoint>";
  return "function(sroa,early-cse<memssa>," + tidying +
         ",simplifycfg,loop-mssa(loop-rotate,licm),dse,adce)";
}

void run_passes(const std::string& pipeline, llvm::Module& module, llvm::TargetMachine& machine) {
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
  demand_success(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine, const Target& target) {
  run_passes(passes_for(module), module, machine);
  if (target.has_mask_registers()) return;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) widen_masks(function, target);
  }
  run_passes("function(adce)", module, machine);
}

std::string assembly_of(const llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(*llvm::CloneModule(module));
  return std::string(text);
}

/// One module on its way to machine code, which lives as long as this does.
class Linker {
 public:
  explicit Linker(const Options& options) : keeps_assembly_(options.keep_assembly) {
    static std::once_flag initialised;
    std::call_once(initialised, [] {
      llvm::InitializeNativeTarget();
      llvm::InitializeNativeTargetAsmPrinter();
    });
    auto host = or_unavailable(llvm::orc::JITTargetMachineBuilder::detectHost());
    target = choose_target(options, host);
    machine_ = or_unavailable(host.createTargetMachine());
    // Kernels call nothing by name, so they are given none of the process's symbols.
    jit_ = or_unavailable(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(host)
                              .setLinkProcessSymbolsByDefault(false)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create());
  }

  /// Gives the assembly, if that is wanted.
  std::string link(const std::function<void(LaneBuilder&)>& write) {
    auto context = std::make_unique<llvm::LLVMContext>();
    context->setDiscardValueNames(true);
    auto module = std::make_unique<llvm::Module>("muster", *context);
    module->setDataLayout(jit_->getDataLayout());
    module->setTargetTriple(jit_->getTargetTriple().str());
    {
      LaneBuilder lanes(*module, target);
      write(lanes);
    }
    std::string problems;
    llvm::raw_string_ostream report(problems);
    if (llvm::verifyModule(*module, &report)) throw ir::InternalError("bad LLVM IR: " + problems);
    optimise(*module, *machine_, target);
    std::string assembly = keeps_assembly_ ? assembly_of(*module, *machine_) : "";
    machine_.reset();
    demand_success(jit_->addIRModule({std::move(module), std::move(context)}));
    return assembly;
  }

  template <class Function>
  void find(const std::string& name, Function& function) {
    function = or_unavailable(jit_->lookup(name)).toPtr<Function>();
  }

  Target target;

 private:
  bool keeps_assembly_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

/// What is the same for every program. It is half the work of compiling a small one.
class CommonCode {
 public:
  CommonCode(const Options& options, Target target) : linker_({options.widest_vector}) {
    linker_.target = target;
    linker_.link([](LaneBuilder& builder) {
      write_seeder(builder, "seed");
      write_counter(builder, "count_words", 32);
      write_counter(builder, "count_bytes", 8);
    });
    linker_.find("seed", seed);
    linker_.find("count_words", count_words);
    linker_.find("count_bytes", count_bytes);
  }

  static const CommonCode& of(const Options& options, Target target) {
    static std::mutex compiling;
    // Never destroyed, since a host's threads can still be playing as the process ends.
    static auto& known = *new std::map<std::pair<int32_t, int32_t>, CommonCode>();
    const std::scoped_lock lock(compiling);
    return known.try_emplace({target.width, target.vectors}, options, target).first->second;
  }

  Seeder seed = nullptr;
  Counter count_words = nullptr;
  Counter count_bytes = nullptr;

 private:
  Linker linker_;
};

class LinkedGames final : public MachineCode {
 public:
  LinkedGames(const ir::Program& program, const Options& options) : linker_(options) {
    const FrameLayout layout(program, true, options.planes);
    linker_.target.uses_bytes = true;
    linker_.target.vectors = vectors_for(program, layout, linker_.target);
    vector_width = linker_.target.width;
    lanes = linker_.target.lanes();
    frame_bytes = layout.bytes_for_each_lane() * lanes;
    places = layout.places;
    results = layout.results;
    const CommonCode& common = CommonCode::of(options, linker_.target);
    count_words = common.count_words;
    count_bytes = common.count_bytes;
    const auto sequence = ir::batch_functions(program);
    const auto each_kernel = [&](const auto& visit) {
      for (size_t place = 0; place < sequence.size(); ++place) {
        if (!sequence[place]->code.empty()) visit(place, "kernel" + std::to_string(place));
      }
    };
    assembly = linker_.link([&](LaneBuilder& builder) {
      write_starter(builder, "start", program, &layout, common.seed);
      write_starter(builder, "seed", program, nullptr, common.seed);
      write_unpacker(builder, "unpack", program, layout);
      if (program.over != ir::kNoId) write_end_reader(builder, "ended", places[program.over]);
      GameKernels writer(builder, program, layout);
      each_kernel(
          [&](size_t place, const std::string& name) { writer.write(name, *sequence[place]); });
    });
    linker_.find("start", start);
    linker_.find("unpack", unpack);
    linker_.find("seed", seed);
    if (program.over != ir::kNoId) linker_.find("ended", ended);
    kernels.resize(sequence.size());
    each_kernel([&](size_t place, const std::string& name) { linker_.find(name, kernels[place]); });
  }

 private:
  Linker linker_;
};

class LinkedRows final : public RowCode {
 public:
  LinkedRows(const ir::Program& program, const RowShape& shape, const Options& options)
      : linker_(options) {
    vector_width = linker_.target.width;
    lanes = linker_.target.lanes();
    frame_bytes = FrameLayout(program, false).bytes_for_each_lane() * lanes;
    assembly = linker_.link([&](LaneBuilder& builder) {
      write_row_kernel(builder, "rows", program, shape);
      if (shape.words > 0) write_word_filler(builder, "words");
    });
    linker_.find("rows", evaluate);
    if (shape.words > 0) linker_.find("words", fill_words);
  }

 private:
  Linker linker_;
};

std::unique_ptr<MachineCode> compile_games(const ir::Program& program, const Options& options) {
  return std::make_unique<LinkedGames>(program, options);
}

std::unique_ptr<RowCode> compile_rows(const ir::Program& program, const RowShape& shape,
                                      const Options& options) {
  return std::make_unique<LinkedRows>(program, shape, options);
}

}  // namespace
}  // namespace muster::jit

extern "C" [[gnu::visibility("default")]] const muster::jit::Compilers muster_jit_compilers{
    muster::jit::compile_games, muster::jit::compile_rows};
