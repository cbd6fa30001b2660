import { $, pairElements, widget } from "../screens.js";

let closest;

widget.draw = (pairs) => {
  closest = undefined;
  [...$("scale").children].forEach((button, at) => button.replaceChildren(...(pairs[at] ? pairElements(pairs[at]) : [at + 1])));
};

widget.press = (place) => {
  if (closest && place !== closest) return 10 * closest + place;
  closest = place;
};
