// How a job is getting on, and why it failed.
import { CircleAlert, Info, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";

import type { Diagnostic } from "../../module/index.js";
import { desk } from "../keeping/desk.js";
import type { Job } from "../work/job.js";
import type { Failure } from "../work/messages.js";

const icons = { error: CircleAlert, warning: TriangleAlert, note: Info };

/** The way to a line of the open scenario, or else just where it is. */
export function PlaceLink(props: {
  file: string | null;
  line: number;
  column: number;
}): VNode | null {
  const { file, line, column } = props;
  const open = desk.value;
  // The other "files" are the texts of questions and controls.
  if (!file || !(open?.has(file) || file.endsWith(".rules"))) return null;
  const words = `${file.replace(/^\/share\/muster\/rulesets\//, "")}, line ${String(line)}`;
  if (!open?.has(file)) return <span class="place">{words}</span>;
  return (
    <button class="place link" onClick={() => open.show(file, line, column)}>
      {words}
    </button>
  );
}

export function Messages({ diagnostics }: { diagnostics: readonly Diagnostic[] }): VNode {
  return (
    <ul class="messages">
      {diagnostics.map((each, at) => {
        const Icon = icons[each.severity];
        return (
          <li key={at} class={each.severity}>
            <Icon role="img" aria-hidden={false} aria-label={each.severity} />
            <p>
              {each.message} <PlaceLink {...each} />
            </p>
          </li>
        );
      })}
    </ul>
  );
}

export function FailureView({
  failure,
  onRetry,
}: {
  failure: Failure;
  onRetry?: () => void;
}): VNode {
  return (
    <div class="failure" role="alert">
      {failure.diagnostics.length > 0 ? (
        <Messages diagnostics={failure.diagnostics} />
      ) : (
        <p>{failure.message}</p>
      )}
      {failure.name === "Crashed" && (
        <p>Your work is safe. {onRetry && <button onClick={onRetry}>Try again</button>}</p>
      )}
    </div>
  );
}

export function ProgressBar({ job, doing }: { job: Job<unknown>; doing: string }): VNode | null {
  const share = job.progress.value;
  if (job.wasStopped.value) {
    return (
      <p class="working" role="status">
        Stopped. <button onClick={job.again}>Start again</button>
      </p>
    );
  }
  if (share === undefined) return null;
  return (
    <div class="working">
      <label>
        {doing}
        {share > 0 ? <progress key="known" value={share} /> : <progress key="unknown" />}
      </label>
      <button onClick={job.stop}>Stop</button>
    </div>
  );
}

export function JobStatus({ job, doing }: { job: Job<unknown>; doing: string }): VNode {
  return (
    <>
      <ProgressBar job={job} doing={doing} />
      {job.failure.value && <FailureView failure={job.failure.value} onRetry={job.again} />}
    </>
  );
}
