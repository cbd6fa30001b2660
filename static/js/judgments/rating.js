// Rating one pair on a scale.

import { $, pairElements, widget } from "../screens.js";

widget.draw = ([pair]) => {
  if (!pair) return;
  $("pair").replaceChildren(...pairElements(pair));
  $("pair").hidden = false;
};
