package cli

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/history"
	"github.com/openchrome/openchrome/internal/learn"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/tasks"
)

func taskCommands() []*command {
	absent := new(succeeded(registry.Fields{"running": false}, "The local service is not running."))
	return []*command{
		{use: "start [--url URL]", short: "Open a task that owns its tabs, and print its name; the flags of serve apply", most: 1,
			taskless: true, unseen: true, flags: startFlags, read: readStart, run: runStart},
		{use: "done", short: "End the task, and close its tabs", run: runDone},
		{use: "status", short: "Show the local service, its browsers and its tasks", taskless: true, run: runStatus, ifAbsent: absent},
		{use: "stop", short: "Stop the local service, with every task and browser", taskless: true, run: runStop, ifAbsent: absent},
		{use: streamCommand, short: "Run a request for each line of JSON on standard input", taskless: true, run: runStream},
	}
}

func startFlags(f *pflag.FlagSet) {
	f.String("url", "", "the first page")
	f.Bool("snapshot", false, "then print the page")
	f.Bool("no-wait", false, "do not wait for the page to settle")
	config.NewLoader().Flags.VisitAll(func(setting *pflag.Flag) {
		setting.Hidden = !slices.Contains(strings.Fields("profile headless isolated attach extension device grant allow-path"), setting.Name)
		f.AddFlag(setting)
	})
}

func readStart(in *invocation) error {
	if in.has("url") && len(in.words) > 0 {
		return usage("give the address once")
	} else if !in.has("url") && len(in.words) == 0 {
		in.set("url", "about:blank")
		return nil
	}
	address, err := page.Address(cmp.Or(in.text("url"), in.next()))
	in.set("url", address)
	return err
}

// runStart leaves no task behind unless it has a tab.
func runStart(ctx context.Context, in *invocation) outcome {
	settings, err := in.conn.Settings(config.NewLoader().GivenIn(in.parsed))
	if err != nil {
		return failed(usage("%w", err))
	}
	if in.task, err = in.desk.Start(ctx, in.caller(), settings); err != nil {
		return failed(err)
	}
	o := in.outcomeOf(in.call(ctx, "navigate", in.args))
	if ctx.Err() != nil || in.task.Tab(ctx) == nil {
		in.task.End(history.Failed)
		in.task = nil
		return o
	}
	o.heading, in.named = in.task.Name, in.task.Name
	var address string
	if _ = registry.Unmarshal(in.args["url"], &address); strings.HasPrefix(address, "http") {
		in.addGuidance(ctx, &o, learn.Site(address))
	}
	return o
}

func (in *invocation) addGuidance(ctx context.Context, o *outcome, site string) {
	o.Guide = guideTo(in.server.Home, site)
	reply := in.task.Call(ctx, tasks.Request{Tool: "memory_query", Args: map[string]jsontext.Value{"domain": registry.JSON(site)}, Folder: in.conn.Process.Dir})
	for key, notes := range registry.Members(reply.Line()) {
		if key == "entries" && string(notes) != "[]" {
			if o.Notes = notes; o.OK {
				o.Data = jsontext.Value(without(o.Data, "memory", "moreInMemory"))
			}
		}
	}
}

func runDone(ctx context.Context, in *invocation) outcome {
	task := in.task
	tabs, _ := task.Usage(ctx)
	task.CountCommand(ctx)
	task.End(history.Done)
	if in.task = nil; in.named == task.Name {
		in.named = ""
	}
	o := succeeded(registry.Fields{"closedTabs": tabs}, fmt.Sprintf("%s is done, and closed %s.", task.Name, counted(tabs, "tab")))
	o.Task = task.Name
	return o
}

func counted(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

type browserStatus struct {
	Profile  string              `json:"profile"`
	State    actors.BrowserState `json:"state"`
	Headless bool                `json:"headless"`
	Clients  int                 `json:"clients"`
}

// taskStatus says nothing of what its tabs show, as any agent may ask.
type taskStatus struct {
	Task    string `json:"task"`
	Profile string `json:"profile"`
	Tabs    int    `json:"tabs"`
	Idle    int64  `json:"idleMs"`
	Yours   bool   `json:"yours"`
}

func runStatus(ctx context.Context, in *invocation) outcome {
	s, browsers, running := in.server, []browserStatus{}, []taskStatus{}
	up := time.Since(s.Started)
	lines := []string{fmt.Sprintf("service  version %s, process %d, up %s", s.Version, os.Getpid(), up.Round(time.Second))}
	for _, b := range s.List() {
		state, _ := b.BrowserState(ctx)
		browsers = append(browsers, browserStatus{b.Settings.ProfileName(), state, b.Registry.Windowless, b.Guests})
		lines = append(lines, fmt.Sprintf("browser  profile %s, %s, %s", b.Settings.ProfileName(), state, counted(b.Guests, "client")))
	}
	own, _ := in.findTask(ctx)
	for _, task := range in.desk.List() {
		tabs, idle := task.Usage(ctx)
		t := taskStatus{task.Name, task.Guest.Settings.ProfileName(), tabs, idle.Milliseconds(), task == own}
		line := fmt.Sprintf("task     %s, profile %s, %s, idle %s", t.Task, t.Profile, counted(tabs, "tab"), idle.Round(time.Second))
		if t.Yours {
			line += " (yours)"
		}
		running, lines = append(running, t), append(lines, line)
	}
	return succeeded(registry.Fields{
		"running": true, "version": s.Version, "pid": os.Getpid(), "uptimeMs": up.Milliseconds(), "browsers": browsers, "tasks": running,
	}, strings.Join(lines, "\n"))
}

func runStop(_ context.Context, in *invocation) outcome {
	ended := in.desk.Close()
	in.server.Stop()
	return succeeded(registry.Fields{"running": false, "endedTasks": ended}, fmt.Sprintf("Stopped the local service, and ended %s.", counted(ended, "task")))
}
