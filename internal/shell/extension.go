package shell

import (
	"github.com/openchrome/openchrome/cdp/bridge"
	"github.com/openchrome/openchrome/extension"
	"github.com/openchrome/openchrome/internal/config"
)

// UnpackExtension also says how to install it, which only the person can.
func UnpackExtension(s *config.Settings) error {
	folder, err := extension.Unpack(s.Home, s.ExtensionPort)
	if err != nil {
		return err
	}
	say("The extension is in %s", folder)
	say("  1. Open chrome://extensions, switch on Developer mode, press Load unpacked and choose that folder.")
	say("     If it is there already, press its reload button.")
	say("  2. Open its popup from the toolbar, and run the command that it shows.")
	return nil
}

// ChangePairs makes a change, if there is one, and lists the paired browsers.
func ChangePairs(home string, change func(*bridge.Pairs) error) error {
	if change != nil {
		if err := bridge.ChangePairs(home, change); err != nil {
			return err
		}
	}
	pairs, err := bridge.ReadPairs(home)
	if err == nil && len(pairs.Browsers) == 0 {
		say("No browser is paired.")
	}
	for _, b := range pairs.Browsers {
		if b.Name == pairs.Chosen {
			b.Name += "  (chosen)"
		}
		say("%s", b.Name)
	}
	return err
}
