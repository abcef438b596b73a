// Maths is drawn as self-contained SVG, which shrinks to fit and also shows in the speaker's window.
window.MathJax = {
  options: { enableMenu: false, menuOptions: { settings: { assistiveMml: false } } },
  startup: {
    pageReady: () => MathJax.startup.defaultPageReady().then(() => Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0.02,
      autoPlayMedia: true,
      center: false,
      controls: false,
      display: "flex",
      hash: true,
      slideNumber: "c/t",
      transition: "none",
      scrollActivationWidth: null,
      plugins: [RevealNotes],
    })),
  },
};

// reveal.js ignores the keyboard while a slider has focus. Leave the slider only its own keys.
for (const explorer of document.querySelectorAll(".explorer")) {
  explorer.dataset.preventSwipe = "";
  explorer.addEventListener("keydown", (event) => {
    if (!/^(Arrow|Home|End|Tab|Shift)/.test(event.key)) event.target.blur();
  });
}
