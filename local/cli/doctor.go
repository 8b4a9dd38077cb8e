package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"selenium-flow/local/setup"
	"selenium-flow/shared/config/settings"
)

func doctorCommand() *cobra.Command {
	var nodePath bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what this machine has, what it lacks and how to mend it",
		Long: `Say what this machine has, what it lacks and the command that mends it.
It installs nothing, and fails if serve could not run with the same settings.`,
		Example: `  selenium-flow doctor
  selenium-flow doctor --grid-url http://localhost:4444`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := setup.Survey(cmd.Context())
			if err != nil {
				return err
			}
			if nodePath {
				tools, err := report.Toolchain(setup.Stores)
				if err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), tools.Node)
				}
				return err
			}
			doc, settingsErr := resolveSettings(cmd)
			return diagnose(cmd.OutOrStdout(), report, doc, settingsErr)
		},
	}
	addSettingFlags(cmd)
	// The Makefile runs npm with the Node that set-up chose.
	cmd.Flags().BoolVar(&nodePath, "node-path", false, "")
	cmd.Flag("node-path").Hidden = true
	return cmd
}

func diagnose(out io.Writer, report setup.Report, doc settings.Document, settingsErr error) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, part := range report.Parts() {
		switch {
		case part.Problem != "":
			fmt.Fprintf(table, "missing\t%s\t%s\n", part.Name, part.Problem)
		case part.Driver != "":
			fmt.Fprintf(table, "ok\t%s %s\t%s, driven by %s\n", part.Name, part.Version, part.Path, part.Driver)
		default:
			fmt.Fprintf(table, "ok\t%s %s\t%s\n", part.Name, part.Version, part.Path)
		}
	}
	dir, functionsErr := functionsDir()
	if functionsErr != nil {
		fmt.Fprintf(table, "missing\tFunctions\t%v\n", functionsErr)
	} else {
		fmt.Fprintf(table, "ok\tFunctions\t%s\n", dir)
	}
	if settingsErr != nil {
		fmt.Fprintf(table, "bad\tSettings\t%s\n", strings.ReplaceAll(settingsErr.Error(), "\n", "\n\t\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}

	remedy := report.Remedy(needOf(doc))
	if remedy != "" {
		fmt.Fprintf(out, "\n%s\n", remedy)
	}
	if remedy != "" || functionsErr != nil || settingsErr != nil {
		return errors.New("serve cannot run yet")
	}
	fmt.Fprintln(out, "\nserve can run.")
	if rest := report.Remedy(setup.BothBrowsers); rest != "" {
		fmt.Fprintf(out, "What is missing is optional. %s\n", rest)
	}
	return nil
}
