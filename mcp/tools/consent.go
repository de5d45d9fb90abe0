package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type originArgs struct {
	Origin string `json:"origin" help:"scheme, host and port"`
}

func consentTools() []*registry.Tool {
	personal := func(s *config.Settings) bool { return s.Personal() }
	return []*registry.Tool{
		registry.New(registry.Spec{
			Name: "grant_site", Core: true, Browses: true, Alone: true, ListedIf: personal, Description: "Ask the user to let you use an origin in their browser.",
		}, grantSite),
		registry.New(registry.Spec{Name: "revoke_site", Browses: true, ListedIf: personal, Description: "Give up the grant of an origin."}, revokeSite),
		registry.New(registry.Spec{
			Name: "tabs_adopt", Core: true, Browses: true, Alone: true, ListedIf: personal, Description: "Ask the user for the tab that they are looking at, and show it.",
		}, adoptTab),
	}
}

func grantSite(ctx context.Context, call *registry.Call, a originArgs) (registry.Result, error) {
	origin, err := consent.ParseOrigin(a.Origin)
	if err == nil {
		err = call.Settings.Guard.CheckURL(origin)
	}
	if grants := call.Session.Grants(); err == nil && !grants.Allows(origin) {
		question := consent.Question{Text: fmt.Sprintf("Let an agent open, read and act on %s in your browser, signed in as you?", origin), Choices: []string{"Allow"}}
		err = askPerson(ctx, call, question, func(int) { grants.Add(origin) })
	}
	return registry.Result{Data: registry.Fields{"granted": origin}}, err
}

func revokeSite(_ context.Context, call *registry.Call, a originArgs) (registry.Result, error) {
	origin, err := consent.ParseOrigin(a.Origin)
	if err != nil {
		return registry.Result{}, err
	}
	grants := call.Session.Grants()
	return registry.Result{Data: registry.Fields{"revoked": grants.Revoke(origin), "granted": grants.List()}}, nil
}

// answerPatience is short of the minute after which clients give up on a call.
const answerPatience = 45 * time.Second

// askPerson returns nil once they have agreed. A client that can ask them itself is handed the question, and calls again with the answer.
func askPerson(ctx context.Context, call *registry.Call, q consent.Question, agreed func(choice int)) error {
	pending, err := call.Session.AskPerson(q, agreed)
	if err != nil {
		return err
	}
	desk, waiting := call.Session.Desk(), fault.New(fault.NeedsPermission, "the user has been asked, and has not answered")
	if call.CanAsk && call.Answer == nil {
		call.PutToClient(pending.Question)
		return waiting
	} else if call.Answer != nil && call.Answer.ID == pending.ID {
		desk.Answer(pending.ID, call.Answer.Choice)
	}
	switch choice, answered := desk.Await(ctx, pending, answerPatience); {
	case !answered:
		return waiting.Then("tell them to answer in the extension's popup or the dashboard (`openchrome app`), or to start with --grant ORIGIN; then call again")
	case choice == consent.Declined:
		return fault.New(fault.NeedsPermission, "the user said no").Then("go on without it, and do not ask again unless they tell you to")
	}
	return nil
}

func adoptTab(ctx context.Context, call *registry.Call, _ struct{}) (registry.Result, error) {
	if !call.Settings.Personal() {
		return registry.Result{}, fault.New(fault.Unsupported, "this is not the user's own browser, and has none of their tabs").
			Then("navigate to the page; the server reaches their browser with --attach or --extension")
	}
	grants := call.Session.Grants()
	id := grants.TakeTab()
	if id == "" {
		if err := askForTab(ctx, call); err != nil {
			return registry.Result{}, err
		}
		id = grants.TakeTab()
	}
	tab, err := call.Session.TakeTab(ctx, id)
	if err != nil {
		return registry.Result{}, err
	}
	call.Mention("tabId", tab.ID())
	return call.On(ctx, tab, func(ctx context.Context, p *page.Page) (registry.Result, error) {
		return arrive(ctx, call, p, "", func() (page.Arrival, error) {
			place := p.Place(ctx)
			return page.Arrival{URL: place.URL, Title: place.Title}, nil
		})
	})
}

// askForTab tells the agent nothing of the tabs that the person does not hand over.
func askForTab(ctx context.Context, call *registry.Call) error {
	front, err := call.Session.FrontTabs(ctx)
	if err != nil {
		return err
	}
	var tabs []cdp.FrontTab
	var origins []string
	question := consent.Question{Text: "An agent asks for the tab that you are looking at. It could then read and act on that site, signed in as you."}
	for _, tab := range front {
		origin, refusal := consent.OriginOf(tab.URL)
		if refusal != nil || call.Settings.Guard.CheckURL(origin) != nil {
			continue
		} else if tab.Offered {
			call.Session.Grants().HandOver(string(tab.ID), origin)
			return nil
		}
		tabs, origins = append(tabs, tab), append(origins, origin)
		question.Choices = append(question.Choices, fmt.Sprintf("Hand over %s (%.60s)", origin, strings.Join(strings.Fields(tab.Title), " ")))
	}
	if len(tabs) == 0 {
		return fault.New(fault.BlockedOrigin, "the tab on show is none of a site's, or the browser is too old to say which it is").
			Then("ask the user to switch to the tab, or for its address")
	}
	grants := call.Session.Grants()
	return askPerson(ctx, call, question, func(choice int) { grants.HandOver(string(tabs[choice].ID), origins[choice]) })
}
