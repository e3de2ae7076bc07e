package vue3

import "math/bits"

// A helper is an export of Vue that compiled code uses.
type helper uint8

// Those from ssrInterpolate on are the server renderer's.
const (
	noHelper helper = iota
	fragment
	teleport
	suspense
	keepAlive
	baseTransition
	transition
	transitionGroup
	openBlock
	createBlock
	createElementBlock
	createVNode
	createElementVNode
	createCommentVNode
	createTextVNode
	createStaticVNode
	resolveComponent
	resolveDynamicComponent
	resolveDirective
	withDirectives
	renderList
	renderSlot
	createSlots
	toDisplayString
	mergeProps
	normalizeClass
	normalizeStyle
	normalizeProps
	guardReactiveProps
	toHandlers
	camelize
	toHandlerKey
	setBlockTracking
	withCtx
	unref
	isRef
	withMemo
	isMemoSame
	vModelRadio
	vModelCheckbox
	vModelText
	vModelSelect
	vModelDynamic
	withModifiers
	withKeys
	showDirective
	ssrInterpolate
	ssrRenderVNode
	ssrRenderComponent
	ssrRenderSlot
	ssrRenderSlotInner
	ssrRenderClass
	ssrRenderStyle
	ssrRenderAttrs
	ssrRenderAttr
	ssrRenderDynamicAttr
	ssrRenderList
	ssrIncludeBooleanAttr
	ssrLooseEqual
	ssrLooseContain
	ssrRenderDynamicModel
	ssrGetDynamicModelProps
	ssrRenderTeleport
	ssrRenderSuspense
	ssrGetDirectiveProps
)

var helperNames = [...]string{
	fragment: "Fragment", teleport: "Teleport", suspense: "Suspense", keepAlive: "KeepAlive",
	baseTransition: "BaseTransition", transition: "Transition", transitionGroup: "TransitionGroup",
	openBlock: "openBlock", createBlock: "createBlock", createElementBlock: "createElementBlock",
	createVNode: "createVNode", createElementVNode: "createElementVNode", createCommentVNode: "createCommentVNode",
	createTextVNode: "createTextVNode", createStaticVNode: "createStaticVNode", resolveComponent: "resolveComponent",
	resolveDynamicComponent: "resolveDynamicComponent", resolveDirective: "resolveDirective",
	withDirectives: "withDirectives", renderList: "renderList", renderSlot: "renderSlot", createSlots: "createSlots",
	toDisplayString: "toDisplayString", mergeProps: "mergeProps", normalizeClass: "normalizeClass",
	normalizeStyle: "normalizeStyle", normalizeProps: "normalizeProps", guardReactiveProps: "guardReactiveProps",
	toHandlers: "toHandlers", camelize: "camelize", toHandlerKey: "toHandlerKey", setBlockTracking: "setBlockTracking",
	withCtx: "withCtx", unref: "unref", isRef: "isRef", withMemo: "withMemo", isMemoSame: "isMemoSame",
	vModelRadio: "vModelRadio", vModelCheckbox: "vModelCheckbox", vModelText: "vModelText",
	vModelSelect: "vModelSelect", vModelDynamic: "vModelDynamic", withModifiers: "withModifiers", withKeys: "withKeys",
	showDirective: "vShow", ssrInterpolate: "ssrInterpolate", ssrRenderVNode: "ssrRenderVNode",
	ssrRenderComponent: "ssrRenderComponent", ssrRenderSlot: "ssrRenderSlot", ssrRenderSlotInner: "ssrRenderSlotInner",
	ssrRenderClass: "ssrRenderClass", ssrRenderStyle: "ssrRenderStyle", ssrRenderAttrs: "ssrRenderAttrs",
	ssrRenderAttr: "ssrRenderAttr", ssrRenderDynamicAttr: "ssrRenderDynamicAttr", ssrRenderList: "ssrRenderList",
	ssrIncludeBooleanAttr: "ssrIncludeBooleanAttr", ssrLooseEqual: "ssrLooseEqual", ssrLooseContain: "ssrLooseContain",
	ssrRenderDynamicModel: "ssrRenderDynamicModel", ssrGetDynamicModelProps: "ssrGetDynamicModelProps",
	ssrRenderTeleport: "ssrRenderTeleport", ssrRenderSuspense: "ssrRenderSuspense",
	ssrGetDirectiveProps: "ssrGetDirectiveProps",
}

// A helperSet has a bit for each helper, counted from the one after noHelper.
type helperSet uint64

func (set *helperSet) add(h helper) { *set |= 1 << (h - 1) }

func (set *helperSet) list() (browser, server []string) {
	all := make([]string, 0, bits.OnesCount64(uint64(*set)))
	split := 0
	for rest := uint64(*set); rest != 0; rest &= rest - 1 {
		h := helper(bits.TrailingZeros64(rest) + 1)
		all = append(all, helperNames[h])
		if h < ssrInterpolate {
			split++
		}
	}
	return all[:split:split], all[split:]
}

// builtIn returns the component of Vue's that a tag names, or noHelper.
func builtIn(tag string) helper {
	switch tag {
	case "Teleport", "teleport":
		return teleport
	case "Suspense", "suspense":
		return suspense
	case "KeepAlive", "keep-alive":
		return keepAlive
	case "BaseTransition", "base-transition":
		return baseTransition
	case "Transition", "transition":
		return transition
	case "TransitionGroup", "transition-group":
		return transitionGroup
	}
	return noHelper
}
