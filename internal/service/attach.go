package service

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/daemon"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/logging"
	"github.com/openchrome/openchrome/internal/registry"
)

// attachCommand is what a Remote sends, with the number of tabs that it has had and then its flags.
const attachCommand = "attach"

// attach does the work of a `serve`: it opens its ports and runs its calls. Its tabs close when it leaves.
func (s *Server) attach(ctx context.Context, conn *Conn) int {
	if err := s.serveAttached(ctx, conn); err != nil {
		_ = message{Failure: Plainly(err)}.send(conn.wire)
		return 1
	}
	return 0
}

func (s *Server) serveAttached(ctx context.Context, conn *Conn) error {
	settings, err := conn.Settings(conn.Args[2:])
	if err != nil {
		return err
	}
	log := logging.To(conn.Stderr, settings.LogLevel)
	if conn.Outdated {
		log.Warn("calls run in a local service of another build, which is in use", "version", s.Version)
	}
	var ports *daemon.Server
	if settings.OpensPorts() {
		if ports, err = daemon.Open(settings, log); err != nil {
			return err
		}
		defer ports.Close()
	}
	guest, err := s.Admit(ctx, fmt.Sprint("local-", s.attached.Add(1)), settings, log)
	if err != nil {
		return err
	}
	defer guest.Leave(0)
	client := guest.Connect()
	opened, _ := strconv.ParseInt(conn.Args[1], 10, 64)
	client.CountTabsFrom(opened)
	if err := (message{}).send(conn.wire); err != nil {
		return err
	}

	ctx, quit := context.WithCancel(ctx)
	defer quit()
	var serving sync.WaitGroup
	if ports != nil {
		ports.Announce = conn.Stderr
		ports.Attach(guest.App, s.Version)
		serving.Go(func() {
			err = ports.Serve(ctx)
			quit()
		})
	}
	answerCalls(ctx, conn, guest.Registry, client)
	if serving.Wait(); s.life.Err() != nil {
		return errors.New("the local service was stopped")
	}
	return err
}

// Plainly is an error for a person: what happened and what to do, without a code.
func Plainly(err error) string {
	f := fault.From(err)
	if f.Next == "" {
		return f.Message
	}
	return f.Message + "; " + f.Next
}

func answerCalls(ctx context.Context, conn *Conn, tools *registry.Registry, client *actors.Client) {
	var calls sync.WaitGroup
	defer calls.Wait()
	var cancels sync.Map
	for {
		var m message
		select {
		case <-ctx.Done():
			return
		case f := <-conn.received:
			_ = registry.Unmarshal(f.payload, &m)
		}
		switch cancel, running := cancels.Load(m.ID); {
		case m.Left:
			client.Leave()
		case m.Cancel && running:
			cancel.(context.CancelFunc)()
		case m.Call != nil:
			ctx, cancel := context.WithCancel(ctx)
			cancels.Store(m.ID, cancel)
			calls.Go(func() {
				defer cancels.Delete(m.ID)
				defer cancel()
				answer(ctx, conn, tools, client, m)
			})
		}
	}
}

func answer(ctx context.Context, conn *Conn, tools *registry.Registry, client *actors.Client, m message) {
	caller := registry.Caller{CanAsk: m.Call.CanAsk, Answer: m.Call.Answer}
	if m.Call.WantsProgress {
		caller.Progress = func(done, total int, text string) {
			_ = message{ID: m.ID, Progress: &progress{done, total, text}}.send(conn.wire)
		}
	}
	send := func(r registry.Reply) error {
		return message{ID: m.ID, Reply: packed(r, client.TabsOpened())}.send(conn.wire)
	}
	// A panic would otherwise cost every client its browser.
	if err := actors.Contain(tools.Log, func() error { return send(tools.Serve(ctx, client, caller, m.Call.Tool, m.Call.Args)) }); err != nil {
		_ = send(registry.Reply{Fault: fault.From(err)})
	}
}
