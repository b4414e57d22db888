"""Users' text in LaTeX, using no package."""

import unicodedata

from tca_asp.output.text import printable

_SPECIAL = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": "{`}",
    "'": "{'}",
    "-": "{-}",
    # After a line break, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u200b": "",
}
_SYMBOLS = r"""
    ≥ \geq  ⩾ \geq  ≧ \geq  ≤ \leq  ⩽ \leq  ≦ \leq  ≠ \neq  ≈ \approx  ≡ \equiv  ∼ \sim  ≃ \simeq
    ≅ \cong  ≪ \ll  ≫ \gg  ≺ \prec  ≻ \succ  ⪯ \preceq  ⪰ \succeq  ∝ \propto
    ∅ \emptyset  ∈ \in  ∉ \notin  ∋ \ni  ⊂ \subset  ⊃ \supset  ⊆ \subseteq  ⊇ \supseteq
    ∩ \cap  ∪ \cup  ∖ \setminus  ⊓ \sqcap  ⊔ \sqcup  ⊑ \sqsubseteq  ⊒ \sqsupseteq
    ¬ \neg  ∧ \wedge  ∨ \vee  ⊤ \top  ⊥ \bot  ∀ \forall  ∃ \exists  ⊢ \vdash  ⊨ \models
    → \rightarrow  ← \leftarrow  ↔ \leftrightarrow  ↑ \uparrow  ↓ \downarrow  ↕ \updownarrow
    ⇒ \Rightarrow  ⇐ \Leftarrow  ⇔ \Leftrightarrow  ↦ \mapsto
    ↗ \nearrow  ↙ \swarrow  ↘ \searrow  ↖ \nwarrow  ⤢ \swarrow\mkern-18mu\nearrow
    ∞ \infty  ± \pm  ∓ \mp  × \times  ✗ \times  ✘ \times  ✕ \times  ÷ \div  − -  · \cdot  ⋅ \cdot
    ∗ \ast  ∘ \circ  ○ \circ  • \bullet  ● \bullet  ★ \star  ⋆ \star  ◇ \diamond  △ \triangle
    ⊕ \oplus  ⊗ \otimes  √ \surd  ✓ \surd  ✔ \surd  ∑ \Sigma  ∏ \Pi  ∫ \int  ∂ \partial
    ∇ \nabla  ∆ \Delta  ℓ \ell  ⟨ \langle  ⟩ \rangle  ⋯ \cdots  ′ {}'  ″ {}''
    ° {}^\circ  ℃ {}^\circ\mathrm{C}  ℉ {}^\circ\mathrm{F}  µ \mu
    α \alpha  β \beta  γ \gamma  δ \delta  ε \varepsilon  ϵ \epsilon  ζ \zeta  η \eta  θ \theta
    ι \iota  κ \kappa  λ \lambda  μ \mu  ν \nu  ξ \xi  ο o  π \pi  ρ \rho  σ \sigma  ς \varsigma
    τ \tau  υ \upsilon  φ \varphi  ϕ \phi  χ \chi  ψ \psi  ω \omega
    Γ \Gamma  Δ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi  Π \Pi  Σ \Sigma  Υ \Upsilon  Φ \Phi  Ψ \Psi
    Ω \Omega
"""
"""Characters that pdflatex does not know, or has only in a bitmap font, each with its formula."""
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX"))
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓᵢⱼₖₘₙ"


def _formulas() -> dict[str, str]:
    words = _SYMBOLS.split()
    formulas = dict(zip(words[::2], words[1::2]))
    for marks, position in ((_RAISED, "^"), (_LOWERED, "_")):
        for mark in marks:
            level = unicodedata.normalize("NFKC", mark).replace("−", "-")
            formulas[mark] = f"{{}}{position}{{{level}}}"
    return formulas


_ESCAPES = str.maketrans(
    _SPECIAL | _LIKE_LATIN | {mark: f"${formula}$" for mark, formula in _formulas().items()}
)


class RawLatex(str):
    r"""A cell or a heading that a LaTeX table takes as it is. Other formats show it as any text.

    >>> from tca_asp import render
    >>> print(render([{RawLatex(r"$\delta$"): "$5"}], "latex").splitlines()[2])
    $\delta$ \\
    """

    def __str__(self) -> str:
        return self  # So that it stays marked where cells and keys are turned into text.


def escaped(text: str) -> str:
    """Text for LaTeX's text mode. Other scripts, such as Chinese, stay as they are."""
    if isinstance(text, RawLatex):
        return text
    return unicodedata.normalize("NFC", printable(text)).translate(_ESCAPES)
