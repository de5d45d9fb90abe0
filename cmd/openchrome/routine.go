package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openchrome/openchrome/internal/cli"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/routine"
	"github.com/openchrome/openchrome/internal/shell"
	"github.com/openchrome/openchrome/mcp/tools"
	"github.com/openchrome/openchrome/workflows/plan"
)

func routineCommand() *cobra.Command {
	command := &cobra.Command{Use: "routine", Short: "Replay a recorded task, with no model"}
	loader := config.NewLoader()
	command.AddCommand(replayCommand(), &cobra.Command{Use: "list", Short: "List the routines and their parameters", Args: cobra.NoArgs,
		RunE: withSettings(loader, func(_ context.Context, s *config.Settings, _ []string) error {
			for _, r := range (routine.Shelf{Home: s.Home}).List(&registry.Registry{Tools: tools.All()}) {
				names := (&routine.Routine{Parameters: r.Parameters}).ParameterNames()
				fmt.Println(shell.OneLine(fmt.Sprintf("%s(%s) %s", r.Name, strings.Join(names, ", "), cmp.Or(r.Problem, r.Intent))))
			}
			return nil
		})})
	for use, short := range map[string]string{
		"show NAME": "Print its Markdown", "export NAME": "Print it as a Playwright test", "rename NAME NEW": "Give it another name",
		"delete NAME": "Delete it", "accept NAME": "Keep the repair that a model made", "decline NAME": "Drop that repair",
	} {
		command.AddCommand(&cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")),
			RunE: withSettings(loader, func(_ context.Context, s *config.Settings, args []string) error {
				text, err := routine.Shelf{Home: s.Home}.Do(strings.Fields(use)[0], args[0], args[len(args)-1], false, &registry.Registry{Tools: tools.All()})
				fmt.Print(shell.Printable(strings.ReplaceAll(text, "\r\n", "\n")))
				return err
			})})
	}
	return command
}

func replayCommand() *cobra.Command {
	r, loader := cli.Replay{Params: plan.Variables{}}, config.NewLoader()
	var params []string
	var rows string
	command := &cobra.Command{
		Use: "run NAME [--param K=V]... [--rows FILE.csv]", Short: "Replay it once, or once for each row of a table", DisableFlagsInUseLine: true,
		Long: "Replay a routine once, or once for each row of a table, signed in. The flags of serve apply here too.",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 1 && r.Resume == "" {
				return errors.New("name one routine; `openchrome routine list` shows them")
			}
			r.Name, r.HasRows = strings.Join(args, ""), command.Flags().Changed("rows")
			for _, param := range params {
				key, value, found := strings.Cut(param, "=")
				if !found || r.Params[key] != nil {
					return fmt.Errorf("--param %.80q: give each once, as NAME=VALUE", param)
				}
				r.Params[key] = registry.JSON(value)
			}
			return nil
		},
		RunE: withSettings(loader, func(ctx context.Context, s *config.Settings, _ []string) (err error) {
			if rows == "-" {
				r.Table, err = files.Text(os.Stdin)
			} else if r.HasRows {
				r.Table, err = files.ReadText(rows)
			}
			if err != nil {
				return err
			}
			return r.Run(ctx, s.Home, loader.Given())
		}),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&params, "param", nil, "a parameter, as NAME=VALUE")
	flags.StringVar(&rows, "rows", "", "a CSV file with a column for each parameter; - is standard input")
	flags.IntVar(&r.Concurrency, "concurrency", 1, "rows at once; they share one login")
	flags.StringVar(&r.Repair, "repair", "", "the model alias that may repair a step")
	flags.StringVar(&r.Resume, "resume", "", "finish the rows of the run with this id, without repeating one that may have acted")
	command.MarkFlagsMutuallyExclusive("rows", "repair", "resume")
	command.MarkFlagsMutuallyExclusive("param", "resume")
	addHidden(command, loader)
	return command
}
