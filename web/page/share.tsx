import { Share2 } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import { fragmentOf } from "./keeping/link.js";
import { downloadRules } from "./keeping/saving.js";
import { scenarioTitle, type Scenario } from "./keeping/scenario.js";
import { Dialog } from "./widgets/dialog.js";
import { JobStatus } from "./widgets/outcome.js";
import { figure } from "./widgets/words.js";
import { useJob } from "./work/job.js";

/** Some chat programs cut a message here. */
const LONG_LINK = 2000;

function ShareDialog({ scenario, onClose }: { scenario: Scenario; onClose: () => void }): VNode {
  const job = useJob<string>();
  const [copied, setCopied] = useState("");
  useEffect(() => {
    job.start(async () => `${location.href.replace(/#.*/, "")}#${await fragmentOf(scenario)}`);
  }, [scenario]);
  const link = job.result.value;
  const copy = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied("Copied.");
    } catch {
      document.querySelector<HTMLTextAreaElement>("dialog textarea")?.select();
      setCopied("This browser will not copy for the page. The link is selected, for you to copy.");
    }
  };
  return (
    <Dialog title={`Share ${scenarioTitle(scenario)}`} onClose={onClose}>
      <p>
        The link holds the whole scenario as it is now, secrets too. Nothing is sent to a server.
      </p>
      <JobStatus job={job} doing="Making the link" />
      {link && (
        <textarea
          aria-label="Link"
          readOnly
          rows={3}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {link && link.length > LONG_LINK && (
        <p class="aside">
          It has {figure(link.length)} characters, which some chat programs will cut short. Mail is
          safer.
        </p>
      )}
      {link && location.protocol === "file:" && (
        <p class="aside">
          This page is a file on your own disk. Others can paste the link into their copy, under
          Library and “Open a link”.
        </p>
      )}
      <div class="actions">
        <p role="status">{copied}</p>
        <button onClick={() => downloadRules(scenario)}>Save the files</button>
        {link && (
          <button class="primary" onClick={() => void copy(link)}>
            Copy the link
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function Share({ scenario }: { scenario: Scenario }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class="quiet" onClick={() => setOpen(true)}>
        <Share2 /> <span class="wide">Share</span>
      </button>
      {isOpen && <ShareDialog scenario={scenario} onClose={() => setOpen(false)} />}
    </>
  );
}
