// What the bundler supplies.
declare module "#worker" {
  const script: string;
  export default script;
}

declare module "#shipped" {
  /** By paths such as "rulesets/cwb/gettysburg.rules". */
  const texts: Record<string, string>;
  export default texts;
}

declare module "#manual" {
  const pages: { name: string; title: string; text: string }[];
  export default pages;
}

declare module "*.css";
