import { CircleCheck, CircleX } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import { JobStatus, Messages, PlaceLink } from "../widgets/outcome.js";
import type { ResultOf } from "../work/channel.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import type { ToolProps } from "./tool.js";

function Verdicts({ data, diagnostics }: ResultOf<"test">): VNode {
  if (data.tests.length === 0 && data.failed > 0) return <Messages diagnostics={diagnostics} />;
  if (data.tests.length === 0) {
    return (
      <p class="empty">
        This file has no tests. A test fixes the dice and says what the rule book would have happen.{" "}
        <a href="#manual/testing">How to write one</a>
      </p>
    );
  }
  return (
    <section class="card">
      <h3 aria-live="polite">
        {data.passed} passed, {data.failed} failed
      </h3>
      <ul class="messages">
        {data.tests.map(({ title, position, passed, problems }, at) => {
          const Icon = passed ? CircleCheck : CircleX;
          return (
            <li key={at} class={passed ? "passed" : "error"}>
              <Icon role="img" aria-hidden={false} aria-label={passed ? "passed" : "failed"} />
              <div>
                <p>
                  {title} <PlaceLink {...position} />
                </p>
                {problems
                  .flatMap((problem) => [problem, ...problem.notes])
                  .map(({ message, position: place }, number) => (
                    <p key={number} class="aside">
                      {message} {place && <PlaceLink {...place} />}
                    </p>
                  ))}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function Tests({ desk }: ToolProps): VNode {
  const job = useJob<ResultOf<"test">>();
  const { ruleset, files } = desk.source.value;
  // A mod has tests of its own. The controls are left out, since a test says what it supposes.
  const file =
    desk.openFile.value.endsWith(".rules") && desk.has(desk.openFile.value)
      ? desk.openFile.value
      : ruleset;
  useEffect(() => {
    job.start((watching) => run("test", { source: { ruleset: file, files } }, watching));
  }, [file, files]);
  return (
    <>
      <p class="lead">The tests in {file}, as it is written.</p>
      <JobStatus job={job} doing="Running the tests" />
      {job.result.value && <Verdicts {...job.result.value} />}
    </>
  );
}
