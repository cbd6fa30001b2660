// Choosing the closer of two pairs, each of which is a button.

import { $, element, pairElements, widget } from "../screens.js";

widget.draw = (pairs) => {
  [...$("scale").children].forEach((button, at) => {
    const content = pairs[at] ? [element("b", at + 1), " ", ...pairElements(pairs[at])] : [element("bdi", at + 1)];
    button.replaceChildren(...content);
  });
};
