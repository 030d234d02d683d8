import { Lock } from "lucide-preact";
import type { VNode } from "preact";

import type { NewsLine } from "../../module/index.js";
import { useSome } from "../widgets/some.js";
import { asWords, heading } from "../widgets/words.js";

/** What has happened, under a heading for each turn and phase. */
export function Account({
  lines,
  empty,
  isForAuthor,
}: {
  lines: readonly NewsLine[];
  empty: string;
  isForAuthor?: boolean;
}): VNode {
  const [shown, more] = useSome(lines, 150);
  if (lines.length === 0) return <p class="aside">{empty}</p>;
  return (
    <>
      <ol class="account">
        {shown.map(({ when, step, sort, text, secret, side }, at) => (
          <li key={at}>
            {(shown[at - 1]?.when !== when || shown[at - 1]?.step !== step) && (
              <p class="when">
                {heading(when)}
                {step && ` · ${asWords(step)}`}
              </p>
            )}
            <p class={sort}>
              {isForAuthor || sort === "told" ? text : asWords(text)}{" "}
              {secret && (
                <span class="tag">
                  <Lock /> {side === null ? "secret" : `${side} only`}
                </span>
              )}
            </p>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
