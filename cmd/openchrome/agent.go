package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/agent"
	"github.com/openchrome/openchrome/internal/cli"
	"github.com/openchrome/openchrome/internal/config"
	_ "github.com/openchrome/openchrome/internal/llm/openai" // lets models be asked
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/shell"
)

func agentCommand() *cobra.Command {
	var d cli.Delegation
	var limit time.Duration
	loader := config.NewLoader()
	delegating := func(use, short string, args int, read func([]string)) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(args), RunE: withSettings(loader, func(ctx context.Context, s *config.Settings, words []string) error {
			read(words)
			d.Order.Seconds = limit.Seconds()
			return d.Run(ctx, s.Home, loader.Given())
		})}
	}
	command := delegating(`agent "TASK"`, "Have a model do a task in the browser", 1, func(words []string) { d.Order.Text = words[0] })
	command.Long = command.Short + ". The answer goes to standard output, and its steps to standard error.\n" +
		"The exit code is 0 if the model answered, 3 if it needs you, and otherwise 1. The flags of serve apply here too."
	again := delegating(`continue ID "TEXT"`, "Answer it, or give it more to do", 2, func(words []string) { d.Order.ID, d.Order.Text = words[0], words[1] })
	for _, ordering := range []*cobra.Command{command, again} {
		flags := ordering.Flags()
		flags.SortFlags = false
		flags.StringVar(&d.Order.Model, "model", "", "an alias (default: the first), or with --base-url the model's own name")
		flags.StringVar(&d.Order.BaseURL, "base-url", "", "an OpenAI-compatible endpoint; its key is OPENAI_API_KEY")
		flags.BoolVar(&d.Background, "background", false, "print the conversation's id, and leave it running")
		flags.IntVar(&d.Order.Steps, "max-steps", agent.DefaultLimits.Steps, "turns of the model")
		flags.DurationVar(&limit, "max-time", time.Duration(agent.DefaultLimits.Seconds)*time.Second, "time in all")
		flags.Float64Var(&d.Order.Cost, "max-cost", 0, fmt.Sprintf("cost, at the alias's prices (default %g)", agent.DefaultLimits.Cost))
		addHidden(ordering, loader)
	}
	command.PersistentFlags().BoolVar(&d.JSON, "json", false, "print JSON")
	command.AddCommand(again,
		delegating("wait ID", "Wait for it to end, and print its answer", 1, func(words []string) { d.Action, d.Order.ID = "wait", words[0] }),
		delegating("stop ID", "Stop it", 1, func(words []string) { d.Action, d.Order.ID = "stop", words[0] }),
		delegating("delete ID", "Delete it, with its files and recordings", 1, func(words []string) { d.Action, d.Order.ID = "delete", words[0] }),
		&cobra.Command{Use: "show ID", Short: "Say where it stands", Args: cobra.ExactArgs(1), RunE: withSettings(loader, func(_ context.Context, s *config.Settings, words []string) error {
			c, err := agent.In(s.Home).Load(words[0])
			if err != nil {
				return err
			}
			return cli.ShowConversation(os.Stdout, os.Stderr, c.Summary, d.JSON, true)
		})},
		&cobra.Command{Use: "list", Short: "List the newest conversations", Args: cobra.NoArgs, RunE: withSettings(loader, func(_ context.Context, s *config.Settings, _ []string) error {
			for _, c := range agent.In(s.Home).List(50) {
				if d.JSON {
					fmt.Printf("%s\n", registry.JSON(c))
				} else {
					fmt.Printf("%s  %-7s  %.80s\n", c.ID, c.Status, shell.OneLine(c.Task))
				}
			}
			return nil
		})})
	return command
}
