// How the assistant's actions are shown. The browser keeps the choice.

export const views = { compact: "Compact", expanded: "Expanded", timeline: "Timeline" };

const stored = "sf-cards";
let view = $state(Object.keys(views).find((name) => name === localStorage.getItem(stored)) ?? "compact");

export const cards = {
  get view(): string {
    return view;
  },
  set view(name: string) {
    localStorage.setItem(stored, (view = name));
  },
};
