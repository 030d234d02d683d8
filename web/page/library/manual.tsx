import pages from "#manual";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { addScenario } from "../keeping/desk.js";
import { go } from "../route.js";
import { SelectField } from "../widgets/fields.js";
import { renderPage } from "./manual-page.js";

export function Manual({ name, anchor }: { name?: string; anchor?: string }): VNode {
  const page = pages.find((each) => each.name === name) ?? pages[0];
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (page) article.current?.replaceChildren(renderPage(page, addScenario));
  }, [page]);
  useLayoutEffect(() => {
    const section = document.getElementById(`section-${anchor ?? ""}`);
    if (section) section.scrollIntoView();
    else article.current?.closest("main")?.scrollTo(0, 0);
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
