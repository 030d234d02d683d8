import { Download, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Shelf } from "../keeping/shelf.js";
import { Confirm } from "./dialog.js";
import { dateAndTime } from "./words.js";

/** The scenarios or the games that are kept in this browser. */
export function KeptList<Value>(props: {
  shelf: Shelf<Value>;
  route: string;
  titleOf: (value: Value) => string;
  detailOf: (value: Value) => string;
  onSave: (value: Value) => void;
}): VNode {
  const [doomed, setDoomed] = useState<{ id: string; title: string }>();
  return (
    <>
      <ul class="kept">
        {props.shelf.list().map(([id, { value, saved, isCopy }]) => {
          const title = props.titleOf(value);
          return (
            <li key={id}>
              <a href={`#${props.route}/${id}`}>
                <strong>{title}</strong>
                <small>
                  {[props.detailOf(value), dateAndTime(saved), isCopy && "kept from another tab"]
                    .filter(Boolean)
                    .join(" · ")}
                </small>
              </a>
              <button
                class="icon"
                aria-label={`Save ${title} as a file`}
                title="Save as a file"
                onClick={() => props.onSave(value)}
              >
                <Download />
              </button>
              <button
                class="icon"
                aria-label={`Delete ${title}`}
                title="Delete"
                onClick={() => setDoomed({ id, title })}
              >
                <Trash2 />
              </button>
            </li>
          );
        })}
      </ul>
      {doomed && (
        <Confirm
          title={`Delete ${doomed.title}?`}
          action="Delete it"
          onClose={() => setDoomed(undefined)}
          onConfirm={() => props.shelf.remove(doomed.id)}
        >
          It cannot be brought back, unless you have it as a file or a link.
        </Confirm>
      )}
    </>
  );
}
