#pragma once

/// What the tracer writes and the agent reads: lines of fields with tabs between them. Times are in nanoseconds.
///
///     kernel  START END ORDER DEVICE STREAM SHARED GX,GY,GZ BX,BY,BZ REGISTERS SYMBOL
///     copy    START END ORDER DEVICE STREAM BYTES KIND         (KIND is a CUpti_ActivityMemcpyKind)
///     set     START END ORDER DEVICE STREAM BYTES
///     failed  TIME CALL RESULT TEXT STREAM GX,GY,GZ BX,BY,BZ SHARED SYMBOL DRIVER'S-LOG CALLER… (each OFFSET@FILE)
///     problem WHAT WHY
namespace warpglass::inject {

constexpr auto traceLogVariable = "WARPGLASS_TRACE_LOG";
constexpr auto cuptiVariable = "WARPGLASS_TRACE_CUPTI";
/// Stands for a line break inside a field.
constexpr char innerBreak = '\x1f';

} // namespace warpglass::inject
