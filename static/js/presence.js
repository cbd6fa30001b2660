// The two yes-or-no facts about a rater's browser that they are told of. Nothing else is read.

// A screen reader or a switch may click with no key or pointer event, but its click is trusted.
// Which kind of event it was is not kept, since that could tell of a disability.
const INPUT = ["keydown", "pointerdown", "click"];

export function watchInput(state, isRating) {
  for (const type of INPUT) {
    const note = (event) => {
      if (state.browser && event.isTrusted && isRating()) state.browser.real_input = true;
    };
    addEventListener(type, note, true);
  }
}

// Until an answer is given in this browser, nothing is known of its input.
export function noteAnswer({ browser }) {
  if (!browser) return;
  browser.real_input ??= false;
  browser.automated ||= navigator.webdriver === true;
}

export const firstReport = () => ({ automated: navigator.webdriver === true, real_input: null });
