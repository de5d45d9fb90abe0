// Package extension holds the browser extension: plain files in files/, with no build step. cdp/bridge is its other end.
package extension

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/openchrome/openchrome/internal/files"
)

//go:embed files
var packed embed.FS

// Unpack writes the extension to its folder in the data folder, over any earlier one, set to look for us on that port.
func Unpack(home string, port int) (folder string, err error) {
	folder = filepath.Join(home, "extension")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	entries, _ := fs.ReadDir(packed, "files")
	for _, entry := range entries {
		content, _ := packed.ReadFile("files/" + entry.Name())
		if err := files.Replace(filepath.Join(folder, entry.Name()), content); err != nil {
			return "", err
		}
	}
	return folder, files.Replace(filepath.Join(folder, "bridge.json"), fmt.Appendf(nil, "{\"port\": %d}\n", port))
}
