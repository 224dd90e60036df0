// The build puts this in place of `webrtc-polyfill`, so the engine needs no native module.
export const RTCPeerConnection = undefined
export const RTCSessionDescription = undefined
export const RTCIceCandidate = undefined
