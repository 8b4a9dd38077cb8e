package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"selenium-flow/shared/config/topology"
)

const envDataDir = "SF_DATA_DIR"

func addDataDirFlag(cmd *cobra.Command) {
	usual, _ := usualDataDir()
	cmd.PersistentFlags().String("data-dir", "", fmt.Sprintf("The `folder` for the local server's records and tokens ($%s, default %s)", envDataDir, usual))
}

func dataDir(cmd *cobra.Command) (string, error) {
	if dir := flagOrEnv(cmd, "data-dir", envDataDir); dir != "" {
		return filepath.Abs(dir)
	}
	return usualDataDir()
}

func usualDataDir() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "selenium-flow"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep data in (%w): pass --data-dir", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "selenium-flow"), nil
	}
	return filepath.Join(home, ".local", "share", "selenium-flow"), nil
}

// functionsDir is beside the executable itself, wherever a link to it may be.
func functionsDir() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("cannot find this program's own folder: %w", err)
	}
	dir := filepath.Join(filepath.Dir(self), "functions")
	for _, function := range topology.Functions("") {
		path := filepath.Join(dir, function.Name, "bootstrap")
		if _, err := exec.LookPath(path); err != nil {
			return "", fmt.Errorf("the function %s is not built. Run: make build. If this program was moved, put it back beside its functions folder, and link to it", path)
		}
	}
	return dir, nil
}
