package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/llm"
)

// stuckTurns is how many turns in a row may get nowhere before a stronger alias takes over. With none, it is twice that, and the run ends.
const stuckTurns = 3

// work never returns nil: an ending is how a run ends well too.
func (r *run) work(ctx context.Context) error {
	idle, before, tried := 0, "", []string{r.model.Alias}
	for {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case r.spent.Turns >= r.limits.Steps:
			return ending{Stopped, fmt.Sprintf("It reached its limit of %d steps.", r.limits.Steps)}
		case r.spent.Cost >= r.limits.Cost:
			return ending{Stopped, fmt.Sprintf("It reached its limit on cost, %g.", r.limits.Cost)}
		}
		first := len(r.Messages)
		if err := r.turn(ctx); err != nil {
			return err
		}
		// A turn gets nowhere if all of it fails, or if it is the turn before over again.
		turn := r.Messages[first:]
		now, worked := gist(turn), slices.ContainsFunc(turn, func(e Entry) bool { return e.Role == llm.Tool && !e.Failed })
		if idle++; worked && now != before {
			idle = 0
		}
		if before = now; idle < stuckTurns {
			continue
		}
		if stronger, err := (llm.Aliases{Home: r.shelf.home}).Find(r.model.Stronger); r.model.Stronger != "" && err == nil && !slices.Contains(tried, stronger.Alias) {
			r.model, r.Model, idle, tried = stronger, stronger.Alias, 0, append(tried, stronger.Alias)
			if err := r.note("The last turns got nowhere, so " + stronger.Alias + " has taken over. Look at the page again, and try another way."); err != nil {
				return err
			}
		} else if idle == 2*stuckTurns {
			return ending{Failed, fmt.Sprintf("It was stuck: %d turns in a row got nowhere.", idle)}
		}
	}
}

func gist(turn []Entry) string {
	var all strings.Builder
	for _, e := range turn {
		for _, call := range e.Calls {
			all.WriteString(call.Name + call.Args)
		}
		all.WriteString(e.View)
	}
	return all.String()
}

// turn asks the model once, and makes its calls.
func (r *run) turn(ctx context.Context) error {
	answer, err := r.model.Ask(ctx, llm.Request{Messages: r.prompt(), Tools: r.functions(), Draft: func(text string) { r.shelf.tell(r.ID, News{Draft: text}) }})
	r.Usage.Add(answer.Usage)
	if r.spent.Add(answer.Usage); err != nil {
		return err
	}
	switch {
	case answer.Finish == "content_filter":
		return fault.New(fault.ModelFailed, "the endpoint's content filter stopped the answer")
	case answer.Finish == "length":
		return r.note("Your answer ran past the limit on its length, and none of it was used. Do less in one turn.")
	case len(answer.Calls) == 0 && strings.TrimSpace(answer.Text) == "":
		return r.note("Your answer was empty. Call a tool, or give your final answer.")
	}
	for i, call := range answer.Calls {
		if call.ID == "" || slices.ContainsFunc(answer.Calls[:i], func(earlier llm.Call) bool { return earlier.ID == call.ID }) {
			answer.Calls[i].ID = "call_" + rand.Text()[:12]
		}
	}
	if err := r.add(Entry{Message: answer.Message}); err != nil {
		return err
	} else if len(answer.Calls) == 0 {
		return ending{Done, answer.Text}
	}
	for _, call := range answer.Calls {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		result, ended := r.use(ctx, call)
		if err := r.add(result); err != nil || ended != nil {
			return cmp.Or(err, ended)
		} else if result.Failed {
			r.answerOpenCalls("This call was not made, as the one before it failed.")
			break
		}
	}
	return nil
}

// add stores a message before anything more is done, so that the file never lags behind the page.
func (r *run) add(e Entry) error {
	r.Messages = append(r.Messages, e)
	defer r.shelf.tell(r.ID, News{Message: &e})
	return r.shelf.save(&r.Conversation)
}

func (r *run) note(text string) error {
	return r.add(Entry{Message: llm.Message{Role: llm.User, Text: text}, Ours: true})
}

// answerOpenCalls keeps the conversation one that the API accepts: each call must have its result.
func (r *run) answerOpenCalls(why string) {
	answered := 0
	for _, e := range slices.Backward(r.Messages) {
		if e.Role == llm.Tool {
			answered++
			continue
		}
		for _, call := range e.Calls[min(answered, len(e.Calls)):] {
			r.Messages = append(r.Messages, Entry{Message: llm.Message{Role: llm.Tool, CallID: call.ID, Text: why}, Failed: true})
		}
		return
	}
}
