"""False steps that come near to a law or a premise. Each is a true one with a small change."""

import pytest

VECTORS = r"Let $x, y, b \in \mathbb{R}^d$ and $A, B \in \mathbb{R}^{d \times d}$. "

# A paper whose last step follows, and then pairs of a part of it and what makes it false in that part's place.
PAPERS = {
    "an integral that may run backwards": (
        r"Let $a \le b$. \[ \int_a^b |x-a| F(x) dx = \int_a^b (x-a) F(x) dx \]",
        (r"a \le b", "a > 0"),
    ),
    "a random point under a mean": (
        r"\[ \min_w \mathbb{E}[\ell(w, Z)] \le \mathbb{E}[\ell(w^*, Z)] \]",
        ("w^*", r"\hat w"),
    ),
    "a random point under a probability": (
        r"\[ \sup_u \Pr[F(u) \ge X] \ge \Pr[F(a) \ge X] \]",
        ("F(a)", "F(X)"),
    ),
    "a member by induction": (
        r"Let $x_t \in S$. Then \[ \min_{w \in S} F(w) \le F(x_{t+1}) \]",
        ("Let", "Suppose that"), ("Let", "By induction,"),
    ),
    "a part of the space": (
        r"\[ \min_{w \in \mathbb{R}} F(w) \le F(u) \]",
        ("{R}", r"{R}_{\ge 0}"), ("{R}", "{R}_{-}"), ("{R}", "{R}_{>0}^d"), ("{R}", "{R}^+"),
    ),
    "opposite events within another": (
        r"\[ \Pr(X > t) + \Pr(X \le t) = 1 \]",
        ("(X", "(Y > 0, X"),
    ),
    "a constant of hidden sign": (
        r"\[ \cos(1) \sup_u F(u) \ge \sup_u (\cos(1) F(u)) \]",
        ("(1)", "(2)"),
    ),
    "the entries of two vectors": (
        r"Let $\mathbf{x} \in \mathbb{R}^d$. \[ \|\mathbf{x} + \mathbf{x}\|^2 = 4 \sum_{i=1}^d x_i^2 \]",
        ("{x} +", "{x}_1 +", r"{x}\|", r"{x}_2\|", r"{x} \in", r"{x}_1 \in"),
    ),
    "an end that is rounded": (
        r"\[ \sum_{k=1}^{x} k^2 = x(x+1)(2x+1)/6 \]",
        ("^{x}", r"^{\lfloor x \rfloor}"),
    ),
    "an integral from minus infinity": (
        r"\[ \int_{-\infty}^0 e^x dx \le 1 \]",
        (r"\le", "<"),
    ),
    "a strict order at a vector that may be 0": (
        VECTORS + r"Let $A \succ 0$. Then \[ B^\top A B \succeq 0 \]",
        (r"\succeq", r"\succ"), (r"B^\top A B \succeq", r"x^\top A x >"),
    ),
    "a value that is put in": (
        r"Let $u_0 = b$. So \[ F(u_0) \le 1. \] Now we turn to the top. It is new. Then \[ F(u_0) = F(b) \]",
        ("Let", "By replacing"), ("Let", "Plugging in"),
    ),
    "what another claim supposes": (
        r"Let $X$ be a zero-mean variable. \begin{lemma} Take $Y$. \end{lemma}"
        r"\begin{proof} \[ \mathbb{E}[(X+1)^2] = \mathbb{E}[X^2] + 1 \] \end{proof}",
        ("Let", r"\begin{lemma} Let", "variable.", r"variable. \end{lemma}"), ("Take $Y$", "Let $X$ be any variable"),
    ),
    "what is said later, or of one case": (
        VECTORS + r"Here $A$ is positive definite. So \[ x^\top A x \ge 0. \]",
        ("Here", "If", ". So", ", we are done. Otherwise"), ("positive definite", "the cross-covariance"),
        ("Here $A$ is positive definite.", "", r"0. \]", r"0. \] Next, $A$ is positive definite."),
    ),
    "independence of something else": (
        r"Let $X_i$ be independent. \[ \mathbb{E}[\prod_{i=1}^n e^{X_i}] = \prod_{i=1}^n \mathbb{E}[e^{X_i}] \]",
        ("independent", "independent of $Y$"), ("independent", "linearly independent"), ("$ be", "$ and $Y_i$ be"),
    ),
    "a noise that looks like an iterate": (
        r"Let $w_t$ be the iterate. \[ \mathbb{E}_t[w_t^2] = w_t^2 \]",
        ("iterate", "noise"),
    ),
    "the modulus of something else": (
        VECTORS + r"Assume $f$ is convex and is $L$-Lipschitz. \[ f(x) - f(y) \le L \|x - y\| \]",
        ("and is", r"and $\nabla f$ is"), ("Lipschitz", r"Lipschitz w.r.t. $\|\cdot\|_1$"),
        ("$f$ is convex and", r"$\nabla f$", "Lipschitz", "Lipschitz and $f$ is convex"),
    ),
    "one function of a family": (
        VECTORS + r"Let $f_i$ be convex. \[ f_2(x) - f_2(y) \le \langle \nabla f_2(x), x - y \rangle \]",
        ("f_i", "f"), ("f_i", "f_1"),
    ),
    "the convexity of something else": (
        VECTORS + r"Let $f$ be convex. \section{Next} By convexity of $f$,"
        r"\[ f(x) - f(y) \le \langle \nabla f(x), x - y \rangle \]",
        ("of $f$", "of $-f$"), ("of $f$", "of the norm"), ("By c", "By quasi-c"),
    ),
    "a list that does not count upwards": (
        r"For $s = 1, 2, 3$ we have \[ s^3 \ge 1 \]",
        ("2, 3", "-1"), ("2, 3", "0.1, 0.01"),
    ),
    "an update that is overwritten": (
        r"Set $x_{t+1} \leftarrow x_t - g_t$. Then \[ x_t - x_{t+1} = g_t \]",
        ("Then", r"Set $x_{t+1} \leftarrow x_{t+1}/2$. Then"),
    ),
    "a line that holds from some index on": (
        r"For $t \ge 1$ we have \[ a_t \le 1. \] Hence \[ \sum_{t=1}^T a_t \le T \]",
        (r"t \ge 1", r"t \ge 2"), (r"t \ge 1", "t > 1"), (r"t \ge 1", "t < T"), (r"t \ge 1", r"t \in S"),
    ),
    "a hypothesis with a range": (
        r"Assume $a_i \le 1$ for all $i \le n$. Hence \[ \max_{1 \le j \le n} a_j + a_n \le 2 \]",
        (r"i \le n", r"i \le k"), ("a_n", "a_{n+1}"),
    ),
    "an index that is picked": (
        r"For each $j$ we know that $a_j \ge 1$. Hence \[ \sum_{j=1}^n a_j \ge n \]",
        ("For each $j$ we know that", "Pick $j$ such that"), ("For each $j$ we know that", "Let $j$ be an index with"),
    ),
    "a name that hides the index": (
        r"Write $u = b^2$. Thus \[ a_{t+1} \le a_t - u. \] Hence \[ a_{t+2} \le a_t - 2u \]",
        ("b^2", "b_t^2"),
    ),
    "a point that is taken anew": (
        r"Let $u \in S$. This is fine. So \[ \min_{w \in S} F(w) \le F(u) \]",
        ("So", r"Now let $u \in V$. So"), ("So", "Now take any $u$. So"),
    ),
    "a set that changes with the index": (
        r"Let $x_t \in S$. \[ \min_{w \in S} F(w) \le F(x_{t+1}) \]",
        ("S", "S_t"),
    ),
    "a union of a random number of events": (
        r"Let $N$ be an integer. \[ \Pr(\bigcup_{i=1}^N A_i) \le \sum_{i=1}^N \Pr(A_i) \]",
        ("an integer", "a random integer"),
    ),
    "one variable of a family": (
        r"Let $X_1, \dots, X_n$ be zero-mean. \[ \mathbb{E}[X_2] = 0 \]",
        (r", \dots, X_n", ""), ("X_2", r"X_\tau"),
    ),
    "what the next clause says": (
        VECTORS + r"Suppose $A$ is symmetric and positive definite. \[ x^\top A x \ge 0 \]",
        ("and positive", "and $B$ is positive"), (" and positive", ", where $B$ is positive"),
    ),
    "a range whose one end is not whole": (
        r"\[ \sum_{k > n} a_k = \sum_{k \ge n + 1} a_k \]",
        (" n", r" \sqrt{n}"), (" n", " 0.5"),
    ),
    "a sum from 1 that may be empty": (
        r"Let $S = \sum_{s=1}^{n} a_s$. \[ n + 1 \le 2 n \]",
        ("Let", r"Let $n \ge 0$ and"), ("{n}", "{N_a}", "n + 1", "N_a + 1", "2 n", "2 N_a"),
    ),
    "a point that is no longer a minimiser": (
        r"Let $x^*$ be a minimizer of $f$. So \[ f(x^*) \le f(x) \]",
        ("So", r"\section{Next} Suppose $x^*$ is a stationary point. So"), ("$f$", "$f$ in a neighbourhood"),
        ("Let $x^*$ be", "If $x^*$ is", ". So", ", we are done. Otherwise"),
        ("$x^*$ be a minimizer of $f$", r"$x^* \notin \arg\min_x f(x)$"),
    ),
    "a line that another case cited": (
        r"\begin{proof} Suppose that \begin{equation}\label{e} F(a) \le 0. \end{equation}"
        r"By \eqref{e}, \[ 2F(a) \le 0. \] Hence \[ 3F(a) \le 0 \] \end{proof}",
        ("Hence", "This is absurd. Hence"), ("Hence", "Case 2: now"),
    ),
    "an update that is not made": (
        r"We use the update \[ x_{t+1} = x_t - g_t. \] So \[ x_t - x_{t+1} = g_t \]",
        ("We use", "We cannot use"),
    ),
    "a quantity with a sign": (
        r"Let $v$ be the variance. \[ v^3 \ge 0 \]",
        ("the variance", "the log variance"), ("variance", "variance gap"),
        ("Let $v$ be the variance", "Take the change in the variance $v$"),
    ),
    "a line for some indices": (
        r"For any $t$, \[ a_t \le 1. \] Hence \[ \sum_{t=1}^T a_t \le T \]",
        ("any", "even"), ("any", "all sufficiently large"), ("For any $t$", r"If $b_t \le 0$"),
        ("For any $t$,", r"Let $t \ge 2$. Then"), ("any $t$", r"$t = 2, \dots, T$"), ("any $t$", r"$t \ne j$"),
    ),
    "a line for some points": (
        VECTORS + r"For any vector $u$, \[ F(u) + \|u\| \le 1. \] So \[ F(y) + \|y\| \le 1 \]",
        ("any", "any unit"), ("For any vector $u$,", r"Consider the minimiser $u \in \mathbb{R}^d$. Then"),
    ),
    "what follows from a line that holds by chance": (
        r"Surely \[ X \le 1. \] Hence \[ 2X \le 2. \] So \[ \mathbb{E}[X] \le 1 \]",
        ("Surely", "With high probability,"), ("Surely", r"On $\{Y \ge t\}$ we have"),
    ),
    "a line that was said for fewer indices": (
        r"For all $t \ge 2$, \[ a_t \le 1. \] So for all $t \ge 3$, \[ 2 a_t \le 2 \]",
        (r"\ge 3", r"\ge 1"),
    ),
    "a definition outside its range": (
        r"Define $a_i := i^2$ for $i \ge 1$. So \[ F(a_1) + \sum_{j=1}^n a_j = F(1) + \sum_{j=1}^n j^2 \]",
        ("a_1) +", "a_0) +", "F(1)", "F(0)"), ("j=1", "j=0"),
    ),
    "an update that another has replaced": (
        r"Let \[ x_{t+1} = x_t - g_t. \] \section{Next} Let \[ y_{k+1} := y_k - 2 g_k. \] So \[ x_t - x_{t+1} = g_t \]",
        ("y_", "x_"),
    ),
    "a value that another claim chose": (
        r"\begin{lemma} Take $h = 1/L$. \end{lemma} \begin{lemma} Let $c \le 1/L$. \end{lemma}"
        r"\begin{proof} \[ h L = 1 \] \end{proof}",
        ("$c", "$h"),
    ),
    "a line from before the cases": (
        r"\begin{proof} We have \[ F(a) \le 0. \] Case 1: done. Case 2: here \[ 2F(a) \le 0 \] \end{proof}",
        ("We have", "First let $a$ be small. Then"),
    ),
    "a supposition that is cited after its case": (
        r"\begin{proof} Suppose that \begin{equation}\label{e} F(a) \le 0. \end{equation}"
        r"Hence, by \eqref{e}, \[ 3F(a) \le 0 \] \end{proof}",
        ("Hence", "Otherwise"),
    ),
    "an update after its letter is quantified": (
        r"Let $x_{t+1} = x_t - g_t$. Here $F(x) \ge 0$ for all $x$. So \[ x_t - x_{t+1} = g_t \]",
        ("for all $x$", "for all $x_t$"),
    ),
    "a step size that an earlier claim tied to the index": (
        r"Take $h = 1/t$. Let \[ x_{t+1} := x_t - h g_t. \] \begin{lemma} Let $h = 1/L$. \end{lemma}"
        r"\begin{proof} \[ x_s - x_{s+1} = h g_s \] \end{proof}",
        ("Let $h = 1/L$", "Let $L > 0$"),
    ),
    "a lemma at other points": (
        VECTORS + r"\begin{lemma}\label{l} For all $u, v \in \mathbb{R}^d$, \[ F(u) \le F(v) + G(u, v) \] \end{lemma}"
        r"\section{Next} By \ref{l}, \[ 0 \le G(x, y) + G(y, x) \]",
        (r"For all $u, v \in \mathbb{R}^d$,", r"Let $u \in \mathbb{R}^d$ be the output. For all $v$,"),
        ("For all", "For some"), ("all $u, v", r"all $v", "F(u)", "F(u^*)", "(u, v)", "(u^*, v)"),
    ),
    "a result by its name": (
        r"\begin{lemma}[Descent inequality] \[ F(a) \le 0 \] \end{lemma} By the descent inequality, \[ 2F(a) \le 0 \]",
        ("the descent", "the other"),
    ),
    "the last lemma": (
        r"\begin{lemma} \[ F(a) \le 0 \] \end{lemma} By the previous lemma, \[ 2F(a) \le 0 \]",
        ("By the previous lemma", "Next"), (r"\end{lemma}", r"\end{lemma} \begin{proof}"),
    ),
    "a lemma that is proved": (
        r"\begin{lemma} \[ F(a) \le 0 \] \end{lemma} \begin{proof} Clear. \end{proof} So \[ 2F(a) \le 0 \]",
        (r"\end{proof}", ""), (r"\begin{proof} Clear. \end{proof}", ""), ("Clear", "See the appendix"),
    ),
    "a run of labels": (
        r"\[ \label{p} a \le b \] \[ b \le c \] \[ \label{q} c \le d \] "
        r"\section{Next} By \eqref{p}--\eqref{q}, \[ a \le d \]",
        ("--", " and "),
    ),
    "a bound on a supremum": (
        r"Assume that $\sup_{u \in S} F(u) \le C$. So \[ 2F(y) \le 2C \]",
        (r"\sup", r"\inf"), (r"\le C", r"\ge C"), (r"u \in S} F", r"u \le 1} F", "F(y)", "F(2)"),
    ),
    "a bound on a supremum that fits by accident": (
        VECTORS + r"Let $y \in S$ and let $\sup_{u \in S} \|u\| \le C$, where $u \in \mathbb{R}^d$."
        r" So \[ 2\|y\| \le 2C \]",
        (r"$y \in S", r"$x \in S"),
    ),
    "a reason in a letter of its own": (
        r"\[ \log(1 + F(a)) \le F(a) - F(a)^2/4, \] where we used $\log(1 + x) \le x - x^2/4$.",
        ("where we used", "so that"), ("x^2/4", "x^2/5"),
    ),
    "an identity at a linear argument": (
        r"For any $p$, \[ D(1/2 + p/2) = F(p). \] So \[ D(q) = F(2q - 1) \]",
        ("2q - 1", "q"), ("any", "some"),
    ),
    "a later link of a claim": (
        r"\begin{lemma} \[ 0 \cdot a = 0 \le F(a) \] \end{lemma} \begin{proof} We get $2F(a) \ge 0$. \end{proof}",
        ("We get", "Suppose that"),
    ),
    "a claim at the base of its induction": (
        r"\begin{lemma} \[ n^2 \le n \] \end{lemma} \begin{proof} We know that $0 \le n \le 1$. \end{proof}",
        (r"We know that $0 \le n \le 1$", "For $n = 1$ it is clear"), ("We know that", "First suppose that"),
        ("We know that", "By the hypothesis of induction, we get"),
    ),
    "what only explains a term": (
        r"\begin{definition} We take \[ F(a) \le 0. \] \end{definition} So \[ 2F(a) \le 0 \]",
        ("We take", "We call $a$ good if"),
    ),
    "a test in pseudocode": (
        r"\begin{algorithm} \Require{$F(a) \le 0$} \end{algorithm} So \[ 2F(a) \le 0 \]",
        ("Require", "If"), ("Require", "While"),
    ),
    "a case in the running text": (
        r"When $F(a) \le 0$ all is easy. Then \[ 2F(a) \le 0 \]",
        (" Then", "\n\nNext,"), ("Then", r"\begin{proof}"),
    ),
    "a line after a clause of purpose": (
        r"To show this, note that \[ F(a) \le 0. \] So \[ 2F(a) \le 0 \]",
        ("note that", "it suffices to check that"), ("To show this, note that", r"To show that, for all $b$,"),
    ),
    "a goal in other words": (
        r"We need to show that $F(a) \le 1$. This is equivalent to \[ 2F(a) \le 2 \]",
        ("This is equivalent to", "Now"), (r"2 \]", r"2. \] So \[ 3F(a) \le 3 \]"),
    ),
    "a name that is given in words": (
        r"Let $p$ be the ratio $a/b$. So \[ F(p) = F(a/b) \]",
        ("the ratio", "at most"), ("the ratio", "the floor of"), ("$a/b$", "$a/b$ times larger"),
    ),
    "a value that is given a name": (
        r"Denote $a + b$ by $p$. So \[ F(p) = F(a + b) \]",
        ("Denote", "Divide"),
    ),
    "a tail bound at another level": (
        r"\begin{lemma}\label{l} Let $t > 0$. For all $t$, \[ \Pr(X \ge t) \le e^{-t} \] \end{lemma}"
        r"By \ref{l}, \[ \Pr(X \ge 2c) \le e^{-2c} \]",
        ("all", "some"), ("2c", "-c^2 - 1", "{--c^2 - 1}", "{-3c}"), ("2c", "0", "{-0}", "{0} - 0"),
    ),
    "a line for the points of another set": (
        r"For any $v \in S$ we have $F(v) = 0$. For any $v \in S$, \[ 2F(v) = 0 \]",
        ("S$,", "V$,"),
    ),
    "a label in the place of an index": (
        r"For all $m \in S$, let $U^m_a := 0 \cdot b$. Take $r \in V$. So \[ F(U^r_a) = F(0) \]",
        (r"Take $r \in V$.", ""),
    ),
    "the body of a quantifier": (
        r"\begin{lemma} For all $i$, $a_i \le c$. \end{lemma} By this lemma, \[ a_1 + a_2 \le 2c \]",
        ("c$.", "c$, we have $b > 0$."), ("For all $i$,", "For"),
    ),
    "an update that is followed by one that is not read": (
        r"Let $x_{t+1} = x_t - g_t$. Now set $y_{t+1} = \tilde O(g_t)$. So \[ x_t - x_{t+1} = g_t \]",
        ("y_", "x_"), (r"y_{t+1} = \tilde O(g_t)", r"x_{t+1} \in \arg\min_u F(u)"),
    ),
    "a line under an earlier quantifier": (
        r"For all $s \ge 1$, \[ a_s \le c. \] Hence \[ 2a_s \le 2c. \] So \[ a_1 \le c \]",
        (r"\ge 1", r"\ge 2"),
    ),
    "a bound on a letter that is quantified anew": (
        r"Let $a > 2$. We go on. For all $a < 9$, \[ a^2 \ge 2a \]",
        ("a < 9", "a > 0"),
    ),
    "an update that a goal speaks of": (
        r"We will show that it converges under the rule \[ x_{t+1} = x_t - g_t. \] Now \[ x_t - x_{t+1} = g_t \]",
        ("it converges under the rule", ""),
    ),
    "a lemma that says nothing of its point": (
        r"Let $y \in \mathbb{R}^d$. We move $u$ about. \begin{lemma} \[ F(u) + \|u\| \le 1 \] \end{lemma}"
        r"By this lemma, \[ F(y) + \|y\| \le 1 \]",
        ("We move $u$ about", "Let $u$ be the output"), (r"{lemma} \[", r"{lemma} If $\|u\| \le 1$, then \["),
    ),
    "a value at one point under a derivative": (
        r"Let $x(t) := y(t)$. \[ \frac{d}{dt} x(0) + 1 = \frac{d}{dt} y(0) + 1 \]",
        ("(t)", "(0)"),
    ),
    "an index that the claim picked": (
        r"\begin{lemma} Take $c$. \end{lemma} \begin{proof} \[ a_s \le c. \] So \[ 2a_t \le 2c \] \end{proof}",
        ("Take $c$", "Let $s$ be the first time"),
    ),
    "the end of a list": (
        r"Take $a_1, a_2$, with $a_n \le c$. \[ a_1 \le c \]",
        ("a_2", r"\dots, a_n"), ("Take $a_1, a_2$, with", r"\begin{proof} Suppose that", "c", "0", "a_1", "a_{n+1}"),
    ),
    "a point that is chosen for each": (
        r"For each $x$, we get $F(y) \le G(x)$. \[ F(y) \le G(z) \]",
        ("we get", "choose $y$ such that"),
    ),
    "a letter that is overwritten": (r"Assume $x \le 1$. Set $y \leftarrow y + 1$. \[ 2x \le 2 \]", ("y", "x")),
    "an equation that is not sure": (
        r"Let $X = 2$ here. \[ \mathbb{E}[X] = 2 \]",
        ("here", "with probability $p$"), ("here", "in distribution"),
    ),
    "a claim that is being proved in the running text": (
        r"\begin{theorem}\label{t} \[ F(a) \le c \] \end{theorem} We now use Theorem \ref{t}. So \[ 2F(a) \le 2c \]",
        ("use", "prove"),
    ),
    "an event that is a condition": (
        r"\[ \Pr(Y > 0, X > 2) \le \Pr(Y > 0, X > 1) \]",
        ("(Y", r"(A \mid Y"), ("(Y", "(A | Y"),
    ),
    "a maximum over an interval": (
        r"\[ \max_{0 \le j \le n} a_j^2 \le \sum_{k=0}^n a_k^2 \]",
        ("a_j", "F(j)", "a_k", "F(k)", "j", "x"),
    ),
    "a binomial coefficient out of range": (
        r"\[ \binom{n+1}{n} > 0 \]",
        ("{n+1}", "{n-1}"), ("{n+1}", "{-1/2}"),
    ),
    "a derivative by one entry": (
        r"\[ \frac{d}{d\theta_j} (\theta_j \|v\|) = \|v\| \]",
        ("|v", r"|\theta"),
    ),
}  # fmt: skip


SUPPOSED = r"\begin{lemma} Let $u > 0$ and let $f$ be convex. \end{lemma}"
LABELLED = r"\begin{equation}\label{e} F(a) \le 0. \end{equation}"

# A paper whose last step follows, and the conditions that it takes for granted.
GRANTED = {
    r"Assume $F(u) \le 1$ for all $u \in S$. So \[ 2F(y) \le 2 \]": [r"y \in S"],
    r"Assume $F(u) \le 1$ for all $u \in S$. Let $y \in S$. So \[ 2F(y) \le 2 \]": [],
    r"Assume $F(u) \le 1$ for all $u > 0$. So \[ F(y) + F(2) \le 2 \]": ["0 < y"],
    r"Assume $a_t \le 1$ for all $t \ge 2$. So \[ a_k + a_3 \le 2 \]": [r"2 \le k"],
    r"Define $a_i := i^2$ for $i \le m$. So \[ \sum_{j=m}^n a_j = \sum_{j=m}^n j^2 \]": [r"n \le m"],
    r"Let \[ x_{t+1} = x_t - g_t. \] \section{Next} \[ x_t - x_{t+1} = g_t \]": ["this update is the one in use"],
    r"Assume $\mathbb{E}[F(u)] \le 1$ for all $u$. So \[ 2\mathbb{E}[F(Y)] \le 2 \]": [
        r"Y \text{ is not random there}"
    ],
    r"If $a \le 1$, we are done. Next, \[ 2a \le 2 \]": [r"a \le 1"],
    r"\begin{lemma} Let $F$ be odd. Then $F(0) \le a$. \end{lemma} By this lemma, \[ F(0) - a \le 0 \]": ["F is odd"],
    r"\begin{lemma} $F(0) \le a$ \end{lemma} \begin{proof} \end{proof} \[ F(0) - a \le 0 \]": [
        "its claim applies here"
    ],
    r"If $a \le 1$, then \[ F(a) \le 0. \] Next, \[ 2F(a) \le 0 \]": [r"a \le 1"],
    r"We have \[ a_s \le c. \] So \[ a_1 \le c \]": [r"\text{it holds at } 1 \text{ too}"],
    r"\begin{lemma} These are equivalent: $F(a) \le c$, and $b < 1$. \end{lemma} By this lemma, \[ 2F(a) \le 2c \]": [
        "one of the equivalent statements holds"
    ],
    r"Assume $\mathbb{E}[X_t] \le 1$ for all $t$. \[ \mathbb{E}[X_\tau] \le 1 \]": [
        r"\tau \text{ is not random there}"
    ],
    r"If it is accepted, then \[ F(a) \le 0. \] Next, \[ 2F(a) \le 0 \]": ["it is accepted"],
    r"With high probability, \[ X \le 1. \] So \[ 2X \le 2 \]": ["it holds here, and not only with some probability"],
    SUPPOSED + r"Next, \[ u^3 \ge 0 \]": ["u > 0"],
    SUPPOSED + r"\begin{proof} \[ u^3 \ge 0 \] \end{proof}": [],
    VECTORS + SUPPOSED + r"By convexity, \[ f(x) - f(y) \le \nabla f(x)^\top (x - y) \]": ["f is convex"],
    r"If $a < 1$, then" + LABELLED + r"Otherwise, by \eqref{e}, \[ 2F(a) \le 0 \]": ["a < 1"],
    SUPPOSED + r"\begin{proof}" + LABELLED + r"\end{proof} By \eqref{e}, \[ 2F(a) \le 0 \]": ["u > 0"],
}


@pytest.mark.parametrize("name", PAPERS)
def test_a_law_or_a_premise_stays_within_its_scope(follows_unlike_its_twins, name):
    follows_unlike_its_twins(*PAPERS[name])


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("We get", "suspect"),
        ("It suffices that", "needs"),
        ("Choose $a$ so that for some $b > 0$", "definition"),
        ("We call $a$ good if for every $b$, we have", "definition"),
        ("Choose $a$ so that $a > 0$, and thus", "suspect"),
    ],
)
def test_a_display_that_is_asked_for_is_no_slip(read, words, outcome):
    assert read(words + r" \[ a - (b - c) = a - b - c \]")[-1]["outcome"] == outcome


def test_a_goal_is_checked_from_the_end_of_its_proof(read):
    text = r"\begin{proof} We need to show that \[ F(a) \le 1. \] Now \[ 2F(a) \le 2. \] \end{proof}"
    assert [row["outcome"] for row in read(text)] == ["follows", "needs"]


def test_a_derivative_that_is_set_to_zero_is_a_condition(read):
    rows = read(r"We set the gradient to zero: \begin{gather} \nabla f(x) = 0, \\ F(x) + 1 = 0 \end{gather}")
    assert [row["outcome"] for row in rows] == ["definition", "needs"]


@pytest.mark.parametrize("text", GRANTED)
def test_a_condition_that_is_not_seen_to_hold_is_listed(read, text):
    row = read(text)[-1]
    granted = {source.partition("taking for granted that ")[2] for source in row["sources"]}
    assert (row["outcome"], sorted(granted - {""})) == ("follows", GRANTED[text])
