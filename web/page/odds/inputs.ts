// How to ask for the values that a ruleset's description lists.
import type { Description, Named, ValueInput, ValueType } from "../../module/index.js";

const TYPED_SORTS = ["number", "distance", "time", "duration"];

export function inputFor(type: ValueType, { kinds }: Description): ValueInput {
  const entities = kinds.find(({ name }) => name === type.kind)?.entities ?? [];
  const words = [
    type.sort === "yes_no" ? ["yes", "no"] : type.words.filter(Boolean),
    type.optional ? ["none"] : [],
  ].flat();
  return {
    text: type.text,
    is_typed: TYPED_SORTS.includes(type.sort),
    options: [
      ...entities.map(({ name, id }) => ({ label: name, value: id ?? name })),
      ...words.map((word) => ({ label: word, value: word })),
    ],
  };
}

/** The fields and tracks that have a role, by paths such as "Meade.stage". */
export function pathsOf(
  description: Description,
  isWanted: (field: Description["tracks"][number]) => boolean,
): Named[] {
  const MOST_ENTITIES = 500;
  return [
    ...description.tracks.filter(isWanted),
    ...description.kinds.flatMap(({ fields, entities }) =>
      fields
        .filter(isWanted)
        .flatMap(({ name, type }) =>
          entities
            .slice(0, MOST_ENTITIES)
            .map((entity) => ({ name: `${entity.id ?? entity.name}.${name}`, type })),
        ),
    ),
  ];
}
