// Command eval scores routines, and each model alias of the data folder, on the tasks of the package mocks. Its arguments choose aliases.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/openchrome/openchrome/benchmark/mocks"
	"github.com/openchrome/openchrome/internal/agent"
	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/llm"
	_ "github.com/openchrome/openchrome/internal/llm/openai" // lets models be asked
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/mcp/tools"
)

func main() {
	if err := evaluate(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

// track is one way of doing every task.
type track struct {
	name string
	do   func(mocks.Task) (float64, llm.Usage, error)
}

func evaluate(ctx context.Context, chosen []string) error {
	own, err := config.Process{}.Home()
	models, unreadable := llm.Aliases{Home: own}.List()
	home, unmade := os.MkdirTemp("", "openchrome-eval")
	if err = cmp.Or(err, unreadable, unmade); err != nil {
		return err
	}
	defer os.RemoveAll(home)
	sites := mocks.Start()
	defer sites.Close()
	product, err := startIn(home, sites)
	if err != nil {
		return err
	}
	defer product.Stop()

	tracks := routineTracks(ctx, product, sites)
	for _, alias := range chosen {
		if _, err := (llm.Aliases{Home: own}).Find(alias); err != nil {
			return err
		}
	}
	for _, m := range models {
		// A score is one model's, so none may hand over to another.
		if m.Stronger = ""; len(chosen) == 0 || slices.Contains(chosen, m.Alias) {
			err, tracks = errors.Join(err, llm.Aliases{Home: home}.Save(m)), append(tracks, modelTrack(ctx, product, sites, m.Alias))
		}
	}
	if err != nil {
		return err
	}
	return report(tracks)
}

// startIn launches a browser that has none of the user's logins, and reaches only loopback.
func startIn(home string, sites *mocks.Server) (*app.App, error) {
	work := filepath.Join(home, "work")
	loader := config.NewLoaderFor(config.Process{Dir: work, Env: append(os.Environ(), "OPENCHROME_HOME="+home)})
	err := errors.Join(os.Mkdir(work, 0o700), sites.Prepare(home, work), loader.Flags.Parse([]string{
		"--server-mode", "--chrome-arg=--disable-background-networking", "--chrome-arg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.localhost",
	}))
	settings, unfit := loader.Load()
	if err = cmp.Or(err, unfit); err != nil {
		return nil, err
	}
	product, err := app.Start(app.Options{Settings: settings, Log: logging.New("error"), Tools: tools.All()})
	if err == nil {
		_, _ = product.Browser(context.Background()) // so that no task's time includes the launch
	}
	return product, err
}

func routineTracks(ctx context.Context, product *app.App, sites *mocks.Server) []track {
	inSession := func(work func(mocks.Task, mocks.Caller) (float64, error)) func(mocks.Task) (float64, llm.Usage, error) {
		return func(t mocks.Task) (float64, llm.Usage, error) {
			client := product.Connect()
			defer func() { _ = client.End(ctx, registry.DefaultSession) }()
			score, err := work(t, func(tool string, args map[string]any) (string, error) {
				reply := product.Registry.Serve(ctx, client, registry.Caller{}, tool, registry.JSON(args))
				if reply.Fault != nil {
					return "", reply.Fault
				}
				return string(reply.Line()), nil
			})
			return score, llm.Usage{}, err
		}
	}
	return []track{
		{"record and compile", inSession(func(t mocks.Task, call mocks.Caller) (float64, error) {
			if err := sites.Compile(t, call); err != nil {
				return 0, err
			}
			return 1, nil
		})},
		{"replay", inSession(func(t mocks.Task, call mocks.Caller) (float64, error) { return sites.Replay(t, 0, call) })},
		{"replay, shuffled", inSession(func(t mocks.Task, call mocks.Caller) (float64, error) { return sites.Replay(t, 1, call) })},
	}
}

func modelTrack(ctx context.Context, product *app.App, sites *mocks.Server, alias string) track {
	return track{"model " + alias, func(t mocks.Task) (float64, llm.Usage, error) {
		sites.Shuffle.Store(0)
		shelf := agent.In(product.Settings.Home)
		id, err := shelf.Start(agent.Order{
			Text: fmt.Sprintf("On %s%s: %s", sites.Origin(t.Site), t.Path, mocks.Filled(t.Prompt, t.Other)), Model: alias,
			Sit: func(folder string) (*agent.Seat, error) {
				return &agent.Seat{Tools: product.Registry, Client: product.ConnectIn(folder, *product.Registry.Access), Life: ctx}, sites.Prepare(product.Settings.Home, folder)
			},
		})
		var c agent.Conversation
		if err == nil {
			c, err = shelf.Wait(ctx, id)
		}
		score, wrong := sites.Score(t, t.Other, c.Answer)
		if wrong != nil {
			wrong = fmt.Errorf("%w; it ended %s: %.200s", wrong, c.Status, c.Answer)
		}
		return score, c.Usage, cmp.Or(err, wrong)
	}}
}

func report(tracks []track) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "track\tpassed\tscore\tmedian time\tturns\ttokens\tcost")
	for _, track := range tracks {
		passed, total, spent := 0, 0.0, llm.Usage{}
		var times []time.Duration
		for _, task := range mocks.Tasks {
			began := time.Now()
			score, usage, err := track.do(task)
			times, total = append(times, time.Since(began)), total+score
			if spent.Add(usage); err != nil {
				fmt.Fprintf(os.Stderr, "%s, %s: %v\n", track.name, task.Name, err)
			} else {
				passed++
			}
		}
		slices.Sort(times)
		fmt.Fprintf(table, "%s\t%d/%d\t%.2f\t%s\t%d\t%d\t%.4f\n", track.name, passed, len(times), total/float64(len(times)),
			times[len(times)/2].Round(time.Millisecond), spent.Turns, spent.InputTokens+spent.OutputTokens, spent.Cost)
	}
	return table.Flush()
}
