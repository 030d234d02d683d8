import pages from "#manual";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { fragmentOf } from "../keeping/link.js";
import type { Scenario } from "../keeping/scenario.js";
import { go } from "../route.js";
import { SelectField } from "../widgets/fields.js";
import { renderPage } from "./manual-page.js";

/** Where the reader was when they went to try an example. */
let bookmark: { hash: string; top: number } | undefined;

/** As a link, it joins the reader's scenarios only if they change it. */
function tryOut(scenario: Scenario): void {
  bookmark = { hash: location.hash, top: document.querySelector("main")?.scrollTop ?? 0 };
  void fragmentOf(scenario).then(go);
}

export function Manual({ name, anchor }: { name?: string; anchor?: string }): VNode {
  const page = pages.find((each) => each.name === name) ?? pages[0];
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (page) article.current?.replaceChildren(renderPage(page, tryOut));
  }, [page]);
  useLayoutEffect(() => {
    const section = document.getElementById(`section-${anchor ?? ""}`);
    const top = bookmark?.hash === location.hash ? bookmark.top : undefined;
    bookmark = undefined;
    if (section && top === undefined) section.scrollIntoView();
    else article.current?.closest("main")?.scrollTo(0, top ?? 0);
  }, [page, anchor]);
  return (
    <div class="manual">
      <nav aria-label="The manual’s pages">
        <SelectField
          label="Page"
          value={page?.name ?? ""}
          onChange={(chosen) => go(`manual/${chosen}`)}
          options={pages.map(({ name: value, title: label }) => ({ label, value }))}
        />
        <ul>
          {pages.map((each) => (
            <li key={each.name}>
              <a href={`#manual/${each.name}`} aria-current={each === page ? "page" : undefined}>
                {each.title}
              </a>
            </li>
          ))}
        </ul>
        <a href="#licences">Licences</a>
      </nav>
      <article ref={article} />
    </div>
  );
}
