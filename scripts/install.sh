#!/bin/sh
# Installs each named requirement that is missing: browser, headless-shell, firefox, sshd, xvfb, node, cc, zip or make.
set -eu

have() {
	for program in "$@"; do
		command -v "$program" >/dev/null && return 0
	done
	return 1
}

debian=""
homebrew=""
for requirement in "$@"; do
	case $requirement in
	browser)
		have "${CHROME_PATH:-chromium}" chromium-browser google-chrome google-chrome-stable \
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
			"/Applications/Chromium.app/Contents/MacOS/Chromium" && continue
		debian="$debian chromium" homebrew="$homebrew google-chrome"
		;;
	headless-shell)
		# Debian packages it; Homebrew and Ubuntu do not.
		have chromium-headless-shell chrome-headless-shell && continue
		if [ -e /etc/os-release ] && grep -qx ID=debian /etc/os-release; then
			debian="$debian chromium-headless-shell"
		else
			echo "This system has no package for Chromium's headless shell, so it is left out." >&2
		fi
		;;
	firefox) have firefox firefox-esr /Applications/Firefox.app/Contents/MacOS/firefox || debian="$debian firefox-esr" homebrew="$homebrew firefox" ;;
	sshd) have /usr/sbin/sshd && have ssh || debian="$debian openssh-server openssh-client" ;;
	xvfb) [ "$(uname)" != Linux ] || have Xvfb || debian="$debian xvfb" ;;
	node) have npm || debian="$debian nodejs npm" homebrew="$homebrew node" ;;
	cc) have cc || debian="$debian gcc libc6-dev" homebrew="$homebrew gcc" ;;
	zip) have zip && have shasum || debian="$debian zip libdigest-sha-perl" homebrew="$homebrew zip" ;;
	make) have make || debian="$debian make" homebrew="$homebrew make" ;;
	*)
		echo "Unknown requirement: $requirement" >&2
		exit 2
		;;
	esac
done
[ -n "$debian" ] || exit 0

if have apt-get; then
	sudo=""
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian
elif have brew; then
	brew install $homebrew
else
	echo "Found neither apt-get nor brew. Install these with your package manager, then run this again:$debian" >&2
	exit 1
fi
