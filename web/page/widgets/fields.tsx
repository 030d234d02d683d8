// The parts of forms.
import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";

import type { ValueInput } from "../../module/index.js";

interface Bound {
  label: string;
  value: string;
  onChange: (value: string) => void;
  hint?: ComponentChildren;
  /** A hint for where there is no room for one. */
  title?: string;
}

function Labelled(props: {
  id: string;
  label: string;
  hint?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="field">
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.hint && <small id={`${props.id}hint`}>{props.hint}</small>}
    </div>
  );
}

export function TextField(
  props: Bound & {
    placeholder?: string;
    suggestions?: readonly string[];
    required?: boolean;
    /** Whether it is reported only once it has been typed in full. */
    waits?: boolean;
    inputMode?: "numeric" | "none";
  },
): VNode {
  const id = useId();
  const report = (event: { currentTarget: HTMLInputElement }): void => {
    props.onChange(event.currentTarget.value);
  };
  const binding = props.waits
    ? { key: props.value, defaultValue: props.value, onChange: report }
    : { value: props.value, onInput: report };
  return (
    <Labelled id={id} label={props.label} hint={props.hint}>
      <input
        id={id}
        type="text"
        list={`${id}list`}
        title={props.title}
        placeholder={props.placeholder}
        required={props.required}
        inputMode={props.inputMode}
        aria-describedby={props.hint ? `${id}hint` : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        {...binding}
      />
      <datalist id={`${id}list`}>
        {props.suggestions?.slice(0, 500).map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </Labelled>
  );
}

export function SelectField(
  props: Bound & {
    options: readonly (string | { label: string; value: string })[];
    required?: boolean;
  },
): VNode {
  const id = useId();
  const options = props.options.map((each) =>
    typeof each === "string" ? { label: each, value: each } : each,
  );
  // What the game shows of an entity is its name, and what it takes is its id.
  const chosen =
    options.find(({ value }) => value === props.value) ??
    options.find(({ label }) => label === props.value);
  return (
    <Labelled id={id} label={props.label} hint={props.hint}>
      <select
        id={id}
        value={chosen?.value ?? ""}
        required={props.required}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {!chosen && <option value="">Choose…</option>}
        {options.map(({ label, value }, at) => (
          <option key={at} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

/** For a value of one of the rules' types. */
export function ValueField({
  input,
  ...props
}: Bound & { input: ValueInput; waits?: boolean; required?: boolean }): VNode {
  if (!input.is_typed) return <SelectField {...props} options={input.options} />;
  return (
    <TextField hint={input.text} suggestions={input.options.map(({ value }) => value)} {...props} />
  );
}

export function CheckField(props: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function Form(props: {
  onSubmit: () => void;
  class?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class={props.class}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

export function FileButton(props: {
  onFiles: (files: File[]) => unknown;
  class?: string;
  children: ComponentChildren;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button class={props.class} onClick={() => input.current?.click()}>
        {props.children}
      </button>
      {/* Phones grey out endings that they do not know, so it takes any. */}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          props.onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
