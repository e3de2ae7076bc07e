package style

// Browsers holds the oldest version of each browser that CSS must work in, or 0 for one that need not.
type Browsers struct{ Chrome, Edge, Firefox, IOS, Opera, Safari float64 }

// always is later than any version.
const always = 1e6

// needs reports whether one of the browsers is no newer than the last that needs a prefix.
func (b Browsers) needs(last Browsers) bool {
	old := func(version, last float64) bool { return version > 0 && version <= last }
	return old(b.Chrome, last.Chrome) || old(b.Edge, last.Edge) || old(b.Firefox, last.Firefox) ||
		old(b.IOS, last.IOS) || old(b.Opera, last.Opera) || old(b.Safari, last.Safari)
}

// A prefixRule gives the older spelling of a word.
type prefixRule struct {
	word, older string
	last        Browsers // the last versions that need it
	// in lists the properties in whose values the word counts. It is empty if the word is itself
	// a property or a selector.
	in string
}

const (
	sizeProperties = " width min-width max-width height min-height max-height inline-size min-inline-size max-inline-size" +
		" block-size min-block-size max-block-size "
	imageProperties = " background background-image border-image content cursor list-style list-style-image mask mask-image "
)

var (
	lastMasks   = Browsers{Chrome: 119, Edge: 119, IOS: 15.3, Opera: 105, Safari: 15.3}
	lastLogical = Browsers{Chrome: 68, IOS: 12.1, Opera: 55, Safari: 12}
	lastSizes   = Browsers{IOS: 13.7, Safari: 10.1}
	lastStretch = Browsers{Chrome: 137, Edge: 137, IOS: 26.7, Opera: 121, Safari: 26.6}
	lastBlink   = Browsers{Chrome: always, Edge: always, Opera: always}
	lastColors  = Browsers{Chrome: 135, Edge: 135, IOS: 15.3, Opera: 120, Safari: 15.3}
	lastGrab    = Browsers{Chrome: 67, Opera: 54, Safari: 10.1}
)

// prefixRules are what autoprefixer adds and esbuild does not, for the browsers that have import().
// The versions are caniuse's. A test in package stylesheet compares the result with autoprefixer's.
var prefixRules = []prefixRule{
	{word: "appearance", older: "-moz-appearance", last: Browsers{Firefox: 79}},
	{word: "backface-visibility", older: "-webkit-backface-visibility", last: Browsers{IOS: 15.3, Safari: 15.3}},
	{word: "color-adjust", older: "-webkit-print-color-adjust", last: lastColors},
	{word: "print-color-adjust", older: "-webkit-print-color-adjust", last: lastColors},
	{word: "print-color-adjust", older: "color-adjust", last: Browsers{Firefox: 96}},
	{word: "text-decoration", older: "-webkit-text-decoration", last: Browsers{IOS: 26.1, Safari: 26.1}},
	{word: "text-decoration-style", older: "-webkit-text-decoration-style", last: Browsers{IOS: 12.1, Safari: 12}},
	{word: "text-decoration-skip", older: "-webkit-text-decoration-skip", last: Browsers{IOS: always, Safari: 12}},
	{word: "text-decoration-skip-ink", older: "-webkit-text-decoration-skip-ink", last: Browsers{IOS: always, Safari: 12}},
	{word: "text-emphasis", older: "-webkit-text-emphasis", last: Browsers{Chrome: 98, Edge: 98, Opera: 85}},
	{word: "mask-clip", older: "-webkit-mask-clip", last: lastMasks},
	{word: "mask-position-x", older: "-webkit-mask-position-x", last: lastMasks},
	{word: "mask-position-y", older: "-webkit-mask-position-y", last: lastMasks},
	{word: "mask-border", older: "-webkit-mask-box-image", last: lastMasks},
	{word: "mask-border-outset", older: "-webkit-mask-box-image-outset", last: lastMasks},
	{word: "mask-border-repeat", older: "-webkit-mask-box-image-repeat", last: lastMasks},
	{word: "mask-border-slice", older: "-webkit-mask-box-image-slice", last: lastMasks},
	{word: "mask-border-source", older: "-webkit-mask-box-image-source", last: lastMasks},
	{word: "mask-border-width", older: "-webkit-mask-box-image-width", last: lastMasks},
	{word: "border-block-start", older: "-webkit-border-before", last: lastLogical},
	{word: "border-block-end", older: "-webkit-border-after", last: lastLogical},
	{word: "border-inline-start", older: "-webkit-border-start", last: lastLogical},
	{word: "border-inline-end", older: "-webkit-border-end", last: lastLogical},
	{word: "margin-block-start", older: "-webkit-margin-before", last: lastLogical},
	{word: "margin-block-end", older: "-webkit-margin-after", last: lastLogical},
	{word: "margin-inline-start", older: "-webkit-margin-start", last: lastLogical},
	{word: "margin-inline-end", older: "-webkit-margin-end", last: lastLogical},
	{word: "padding-block-start", older: "-webkit-padding-before", last: lastLogical},
	{word: "padding-block-end", older: "-webkit-padding-after", last: lastLogical},
	{word: "padding-inline-start", older: "-webkit-padding-start", last: lastLogical},
	{word: "padding-inline-end", older: "-webkit-padding-end", last: lastLogical},

	{word: "fit-content", older: "-webkit-fit-content", last: lastSizes, in: sizeProperties},
	{word: "fit-content", older: "-moz-fit-content", last: Browsers{Firefox: 93}, in: sizeProperties},
	{word: "max-content", older: "-webkit-max-content", last: lastSizes, in: sizeProperties},
	{word: "min-content", older: "-webkit-min-content", last: lastSizes, in: sizeProperties},
	{word: "fill-available", older: "-webkit-fill-available", last: lastBlink, in: sizeProperties},
	{word: "fill", older: "-webkit-fill", last: lastBlink, in: sizeProperties},
	{word: "stretch", older: "-webkit-fill-available", last: lastStretch, in: sizeProperties},
	{word: "stretch", older: "-moz-available", last: Browsers{Firefox: always}, in: sizeProperties},
	{word: "grab", older: "-webkit-grab", last: lastGrab, in: " cursor "},
	{word: "grabbing", older: "-webkit-grabbing", last: lastGrab, in: " cursor "},
	{word: "image-set(", older: "-webkit-image-set(", last: Browsers{Chrome: 112, Edge: 112, Opera: 98}, in: imageProperties},
	{word: "cross-fade(", older: "-webkit-cross-fade(", last: lastBlink, in: imageProperties},
	{word: "element(", older: "-moz-element(", last: Browsers{Firefox: always}, in: imageProperties},

	{word: ":any-link", older: ":-webkit-any-link", last: Browsers{Chrome: 64, Opera: 51}},
	{word: ":autofill", older: ":-webkit-autofill", last: Browsers{Chrome: 109, Edge: 109, IOS: 14.8, Opera: 95, Safari: 14.1}},
	{word: "::file-selector-button", older: "::-webkit-file-upload-button", last: Browsers{Chrome: 88, Edge: 88, IOS: 14.4, Opera: 74, Safari: 14}},
	{word: ":fullscreen", older: ":-webkit-full-screen", last: Browsers{Chrome: 70, Opera: 63, Safari: 16.3}},
	{word: ":read-only", older: ":-moz-read-only", last: Browsers{Firefox: 77}},
	{word: ":read-write", older: ":-moz-read-write", last: Browsers{Firefox: 77}},
}

// lastPixelRatio is for the media features min-resolution and max-resolution.
var lastPixelRatio = Browsers{IOS: 15.8, Safari: 15.6}
