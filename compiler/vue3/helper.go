package vue3

// A helper is an export of Vue that compiled code uses. Those that start with "ssr" are the server renderer's.
type helper string

const (
	noHelper                helper = ""
	fragment                helper = "Fragment"
	teleport                helper = "Teleport"
	suspense                helper = "Suspense"
	keepAlive               helper = "KeepAlive"
	baseTransition          helper = "BaseTransition"
	transition              helper = "Transition"
	transitionGroup         helper = "TransitionGroup"
	openBlock               helper = "openBlock"
	createBlock             helper = "createBlock"
	createElementBlock      helper = "createElementBlock"
	createVNode             helper = "createVNode"
	createElementVNode      helper = "createElementVNode"
	createCommentVNode      helper = "createCommentVNode"
	createTextVNode         helper = "createTextVNode"
	createStaticVNode       helper = "createStaticVNode"
	resolveComponent        helper = "resolveComponent"
	resolveDynamicComponent helper = "resolveDynamicComponent"
	resolveDirective        helper = "resolveDirective"
	withDirectives          helper = "withDirectives"
	renderList              helper = "renderList"
	renderSlot              helper = "renderSlot"
	createSlots             helper = "createSlots"
	toDisplayString         helper = "toDisplayString"
	mergeProps              helper = "mergeProps"
	normalizeClass          helper = "normalizeClass"
	normalizeStyle          helper = "normalizeStyle"
	normalizeProps          helper = "normalizeProps"
	guardReactiveProps      helper = "guardReactiveProps"
	toHandlers              helper = "toHandlers"
	camelize                helper = "camelize"
	toHandlerKey            helper = "toHandlerKey"
	setBlockTracking        helper = "setBlockTracking"
	withCtx                 helper = "withCtx"
	unref                   helper = "unref"
	isRef                   helper = "isRef"
	withMemo                helper = "withMemo"
	isMemoSame              helper = "isMemoSame"
	vModelRadio             helper = "vModelRadio"
	vModelCheckbox          helper = "vModelCheckbox"
	vModelText              helper = "vModelText"
	vModelSelect            helper = "vModelSelect"
	vModelDynamic           helper = "vModelDynamic"
	withModifiers           helper = "withModifiers"
	withKeys                helper = "withKeys"
	showDirective           helper = "vShow"
	ssrInterpolate          helper = "ssrInterpolate"
	ssrRenderVNode          helper = "ssrRenderVNode"
	ssrRenderComponent      helper = "ssrRenderComponent"
	ssrRenderSlot           helper = "ssrRenderSlot"
	ssrRenderSlotInner      helper = "ssrRenderSlotInner"
	ssrRenderClass          helper = "ssrRenderClass"
	ssrRenderStyle          helper = "ssrRenderStyle"
	ssrRenderAttrs          helper = "ssrRenderAttrs"
	ssrRenderAttr           helper = "ssrRenderAttr"
	ssrRenderDynamicAttr    helper = "ssrRenderDynamicAttr"
	ssrRenderList           helper = "ssrRenderList"
	ssrIncludeBooleanAttr   helper = "ssrIncludeBooleanAttr"
	ssrLooseEqual           helper = "ssrLooseEqual"
	ssrLooseContain         helper = "ssrLooseContain"
	ssrRenderDynamicModel   helper = "ssrRenderDynamicModel"
	ssrGetDynamicModelProps helper = "ssrGetDynamicModelProps"
	ssrRenderTeleport       helper = "ssrRenderTeleport"
	ssrRenderSuspense       helper = "ssrRenderSuspense"
	ssrGetDirectiveProps    helper = "ssrGetDirectiveProps"
)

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
