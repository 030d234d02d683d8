import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

/** The children are what the chosen tab shows. */
export function Tabs<Name extends string>(props: {
  label: string;
  names: readonly Name[];
  chosen: Name;
  onChoose: (name: Name) => void;
  children: ComponentChildren;
}): VNode {
  const { names, chosen, onChoose } = props;
  const id = useId();
  const at = names.indexOf(chosen);
  const move = (event: KeyboardEvent): void => {
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % names.length,
      Home: 0,
      End: -1,
    };
    const place = places[event.key];
    const next = place === undefined ? undefined : names.at(place);
    if (next === undefined) return;
    event.preventDefault();
    onChoose(next);
    document.getElementById(id + String(names.indexOf(next)))?.focus();
  };
  return (
    <div class="tabbed">
      <div class="tabs" role="tablist" aria-label={props.label} onKeyDown={move}>
        {names.map((name, index) => (
          <button
            key={name}
            id={id + String(index)}
            role="tab"
            aria-selected={name === chosen}
            aria-controls={id}
            tabIndex={name === chosen ? 0 : -1}
            onClick={() => onChoose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="tab-panel" id={id} role="tabpanel" aria-labelledby={id + String(at)} tabIndex={0}>
        {props.children}
      </div>
    </div>
  );
}
