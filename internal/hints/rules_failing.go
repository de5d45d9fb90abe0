package hints

import (
	"net/http"

	"github.com/openchrome/openchrome/internal/fault"
)

// Rules for an agent whose calls are not working.

var learnedRules = []rule{{
	name: "learned-recovery",
	when: func(t trail) bool { return t.learnt != "" },
	say:  "On this site, this failure has usually been got past with %s.", about: func(t trail) string { return t.learnt },
}, {
	name: "worth-a-note", once: true,
	when: func(t trail) bool {
		return t.effect == progress && t.acted() && t.last(func(o *outcome) bool { return o.effect != neutral }).stuck > 0
	},
	say: "If that got you past the trouble, save how with memory_record for the next visit.",
}}

func lastEffective(t trail) *outcome {
	return t.last(func(o *outcome) bool { return o.effect == progress })
}

var recoveryRules = []rule{{
	name: "in-the-new-tab",
	when: func(t trail) bool {
		return (t.code == fault.NoMatch || t.code == fault.StaleRef || t.code == fault.Timeout && t.is(wait)) && lastEffective(t).popup != ""
	},
	say: "Your last action opened tab %s, and what you want may be there.", about: func(t trail) string { return lastEffective(t).popup },
}, {
	name: "still-loading",
	when: func(t trail) bool { return t.code == fault.NoMatch && t.back(1).pending },
	say:  "The page was still loading. Use wait_for with text that you expect, then try again.",
}, {
	name: "not-css",
	when: func(t trail) bool { return t.foreignSelector && t.code == fault.InvalidInput },
	say:  "selector takes plain CSS. To name an element by its text, give that text as query to interact or find.",
}, {
	name: "ref-of-another-page",
	when: func(t trail) bool {
		return t.code == fault.StaleRef && t.byRef && t.back(1).moved && t.back(1).changed
	},
	say: "Refs end with their page. The previous reply already shows this page with its refs.",
}, {
	name: "refs-keep-going-stale",
	when: func(t trail) bool {
		return t.count(func(o *outcome) bool { return o.code == fault.StaleRef && o.byRef }) >= 2
	},
	say: "Name the element with query in place of ref: a query is looked up at the moment of the action.",
}, {
	name: "guessed-selectors",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return o.bySelector && (o.code == fault.NoMatch || o.empty) }) >= 2
	},
	say: "Selectors cannot be guessed. Use query with the words on the element, or see the markup with read_page mode dom.",
}, {
	name: "not-on-show",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return !o.bySelector && o.code == fault.NoMatch }) >= 2
	},
	say: "Only what is on show can match. It may be in a closed menu or tab, or load when you scroll.",
}, {
	name: "ambiguous-again",
	when: func(t trail) bool {
		return t.count(func(o *outcome) bool { return o.code == fault.Ambiguous && o.byQuery }) >= 2
	},
	say: `A query can count, as in "second Delete" or "last Delete", which saves this extra call.`, once: true,
}, {
	name: "cover-without-buttons",
	when: func(t trail) bool { return t.buttonless },
	say:  "The cover has no button. Press Escape with computer action key or, if it is a spinner, wait_for it to go.",
}, {
	name: "disabled-again",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return o.cause == "disabled" }) >= 2
	},
	say: "It probably awaits an empty field or an unticked box. read_page with filter interactive shows each one's state.",
}, {
	name: "script-found-nothing",
	when: func(t trail) bool { return t.code == fault.ScriptError && t.cause == "TypeError" && t.traits.seeks },
	say:  "If a selector found nothing, check it with selector_query, which also looks inside shadow roots and frames.",
}, {
	name: "script-for-a-driver",
	when: func(t trail) bool { return t.cause == "ReferenceError" && t.traits.driverAPI },
	say:  "The code runs inside the page: it has document and window, and nothing of Playwright, Puppeteer or Node.",
}, {
	name: "script-variable-gone",
	when: func(t trail) bool {
		return t.code == fault.ScriptError && t.cause == "ReferenceError" && t.last(did(script)).traits.declares
	},
	say: "const and let end with their call. Put on window what a later script needs.",
}, {
	name: "waited-too-far",
	when: func(t trail) bool { return t.code == fault.Timeout && t.waitsLong },
	say:  "Some pages never finish loading. Leave out waitUntil: the default waits for the first render.",
}, {
	name: "plain-http",
	when: func(t trail) bool { return t.cause == "net::ERR_SSL_PROTOCOL_ERROR" },
	say:  "That port may not speak https, which an address without a scheme gets. If it is a plain server, write http:// in front.",
}}

var sequenceRules = []rule{{
	name: "login-redirect",
	when: func(t trail) bool { return t.signIn },
	say:  "Sign in only with details that the user gave you for this site. Otherwise navigate with headed true, and ask them to sign in.",
}, {
	name: "already-navigated",
	when: func(t trail) bool { return t.waitsToMove && t.code == fault.Timeout && t.back(1).moved },
	say:  "The navigation was over before this wait began: the previous reply shows its page.",
}, {
	name: "scrolled-since-screenshot",
	when: func(t trail) bool {
		return t.byPoint && t.silent && t.last(func(o *outcome) bool { return o.did(screenshot, scroll) }).is(scroll) && t.last(did(screenshot)) != nothing
	},
	say: "You have scrolled since your screenshot, so its coordinates have moved. Use a ref, or take another.",
}, {
	name: "sent-twice",
	when: func(t trail) bool { return (t.acted() || t.sent) && t.last(t.sameCall).sent },
	say:  "The page also got your earlier try, which timed out. Check that this has not been done twice.",
}, {
	name: "needless-sleep", once: true,
	when: func(t trail) bool {
		settled := func(o *outcome) bool { return (o.acted() || o.did(load)) && !o.pending }
		return t.pairs(settled, func(o *outcome) bool { return o.did(sleep) && !o.changed }) >= 2
	},
	say: "There is no need to sleep: an action or load waits for what it starts, and says pending if it could not.",
}}

var successRules = []rule{{
	name: "server-error-after-action",
	when: func(t trail) bool { return t.did(form) && t.status >= http.StatusInternalServerError },
	say:  "The server failed after it got the form, and may have acted on it. Check before you send it again.",
}, {
	name: "guessed-addresses",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return o.did(load) && o.status == http.StatusNotFound && o.site == t.site }) >= 2
	},
	say: "If you are guessing addresses, go to the site's front page and follow its links or its search.",
}, {
	name: "form-held-back",
	when: func(t trail) bool { return t.did(click, key) && t.unsent },
	say:  "The form was not sent. Correct the fields under invalid and submit, in one fill_form call.",
}, {
	name: "blind-clicks",
	when: func(t trail) bool { return t.byPoint && t.silent && t.repeated },
	say:  "Nothing at that point answers. A screenshot with annotate shows the refs of what can be clicked.",
}}

var repetitionRules = []rule{{
	name: "same-failure",
	when: func(t trail) bool {
		// A load or a wait may well go better the second time.
		return t.failed() && !t.is(load, wait) && t.tab != "" && t.sinceProgress(func(o *outcome) bool { return t.sameCall(o) && o.code == t.code }) >= 2
	},
	say: "This same call has just failed in the same way, and will until you change it or the page.",
}, {
	name: "same-silent-click",
	when: func(t trail) bool { return t.is(click) && t.silent && t.repeated },
	say:  "The element gets each click and the page shows nothing, so more will not help. Try hover, double_click or a control beside it.",
}, {
	name: "reloading",
	when: func(t trail) bool {
		return t.streak(func(o *outcome) bool {
			return o.did(load) && o.answered == t.answered && (t.sameCall(o) || t.tool == "page_reload")
		}, never) >= 3
	},
	say: "Each load has shown the same page. To await a change that the page makes itself, use wait_for.",
}, {
	name: "polling",
	when: func(t trail) bool {
		return t.repeated && t.is(script, read, search, screenshot) && t.streak(func(o *outcome) bool { return t.sameCall(o) && o.answered == t.answered }, idle) >= 3
	},
	say: "The answer has not changed. wait_for waits in one call for text, a selector or a function.",
}, {
	name: "empty-scripts",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return o.is(script) && o.empty }) >= 2
	},
	say: "Your selectors find nothing. read_page mode dom shows the markup, with the shadow roots and frames that querySelector misses.",
}, {
	name: "back-and-forth",
	when: func(t trail) bool {
		alike := func(a, b *outcome) bool { return a.asked == b.asked && a.answered == b.answered }
		a, b := t.outcome, t.back(1)
		return !a.readOnly && !b.readOnly && a.changed && b.changed && a.asked != b.asked &&
			alike(a, t.back(2)) && alike(b, t.back(3)) && alike(a, t.back(4))
	},
	say: "You are going back and forth between two states. Take another way, or tell the user what is missing.",
}, {
	name: "scrolled-to-the-end",
	when: func(t trail) bool {
		return t.sinceProgress(func(o *outcome) bool { return o.is(scroll) && o.empty }) >= 2
	},
	say: "This does not scroll any further. If the content is in a pane, give the ref of something inside it.",
}, {
	name: "polling-a-run", once: true,
	when: func(t trail) bool {
		return t.streak(func(o *outcome) bool { return o.tool == "workflow_status" && !o.failed() }, never) >= 3
	},
	say: "workflow_collect waits for the run, and workflow_collect_partial for its next result.",
}}
