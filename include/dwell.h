/* dwell: images that stay on the GPU between calls. This C99 header is the whole ABI.
 *
 * Every function returns a status and may be called from any thread. A refused call changes nothing,
 * its out arguments included. Host memory may be reused as soon as a call returns. Text is UTF-8.
 * SPDX-License-Identifier: Apache-2.0 */
#ifndef DWELL_H
#define DWELL_H

#include <stdint.h>

#ifndef DWELL_API
#define DWELL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define DWELL_VERSION_MAJOR 0
#define DWELL_VERSION_MINOR 1
#define DWELL_VERSION_PATCH 0

typedef int32_t dwell_status;

#define DWELL_OK 0
#define DWELL_ERROR_ARGUMENT 7001    /* a null pointer, an unknown name, a number out of range */
#define DWELL_ERROR_HANDLE 7002      /* a zero, released, foreign or wrong-kind handle */
#define DWELL_ERROR_TYPE 7003        /* host memory or a buffer has the wrong sample type */
#define DWELL_ERROR_SIZE 7004        /* a byte count or stride does not fit what it has to hold */
#define DWELL_ERROR_SHAPE 7005       /* wrong axes, or a wrong extent */
#define DWELL_ERROR_PIPELINE 7006    /* pipeline text is wrong, or does not suit its input */
#define DWELL_ERROR_UNSET 7007       /* a $value, an @input, a kernel or its argument is missing */
#define DWELL_ERROR_MEMORY 7008      /* out of device or host memory, or over the pool's cap */
#define DWELL_ERROR_NO_DEVICE 7009   /* the device, its driver or NVRTC is missing or too old */
#define DWELL_ERROR_COMPILE 7010     /* NVRTC refused a kernel */
#define DWELL_ERROR_DRIVER 7011      /* a driver call failed; the context is still usable */
#define DWELL_ERROR_DEVICE_LOST 7012 /* the GPU is unusable until the process restarts */
#define DWELL_ERROR_FORKED 7013      /* the GPU, or this handle, stayed with the parent process */
#define DWELL_TIMEOUT 7014           /* a feed had no room, or no frame, in time */
#define DWELL_END 7015               /* a finished feed has given its last frame, and takes no more */
#define DWELL_ERROR_NEEDS_GPU 7016   /* a kernel, a device pointer or a stream was asked of the CPU */
#define DWELL_ERROR_LAUNCH 7017      /* the device or the kernel cannot take this grid, block or shared memory */
#define DWELL_ERROR_OVERRUN 7018     /* with DWELL_DEBUG=1: a kernel wrote outside a buffer */
#define DWELL_ERROR_RESULT 7019      /* a run's result cannot be right: a sum overflowed, or a table is too short */
#define DWELL_ERROR_INTERRUPTED 7020 /* the thread's interrupt check ended the call */
#define DWELL_ERROR_RACE 7021        /* a kernel's result depends on the order of its threads */
#define DWELL_ERROR_INTERNAL 7099    /* a fault in dwell */

/* Sample types. */
#define DWELL_U8 1
#define DWELL_U16 2
#define DWELL_I16 3
#define DWELL_I32 4
#define DWELL_U32 5
#define DWELL_F32 6
#define DWELL_F64 7
#define DWELL_I8 8
#define DWELL_F16 9 /* IEEE binary16 */
#define DWELL_I64 10

typedef uint64_t dwell_handle;
typedef dwell_handle dwell_context;
typedef dwell_handle dwell_buffer;
typedef dwell_handle dwell_pipeline;
typedef dwell_handle dwell_timer;
typedef dwell_handle dwell_feed;
typedef dwell_handle dwell_pinned;
typedef dwell_handle dwell_kernel;

/* ---- The library ------------------------------------------------------------------------------ */

/* The version of the library that is loaded. Outs may be null. */
DWELL_API dwell_status dwell_version(int32_t* out_major, int32_t* out_minor, int32_t* out_patch);

/* The message of this thread's last failed call, cut to fit. Calls that succeed leave it alone. */
DWELL_API dwell_status dwell_last_error(char* text, int64_t text_bytes);

/* A part of that message, for a program that words its own. Keys: "cause" (what is wrong, without the function's
 * name and the next two), "tag" (of the feed's frame that it is about) and "remedy" (the name of a function that
 * helps). Those two are empty unless the message gives them apart from its cause. */
DWELL_API dwell_status dwell_last_error_part(const char* key, char* text, int64_t text_bytes);

/* The latest message that any thread got with `status`, cut to fit. */
DWELL_API dwell_status dwell_recent_error(dwell_status status, char* text, int64_t text_bytes);

/* Releases a handle of any kind. 0 is a no-op. A context takes all it owns with it, and releasing one
 * of those afterwards is a no-op too. */
DWELL_API dwell_status dwell_release(dwell_handle any);

/* Releases every context. No thread of dwell's is left, and the library can be unloaded, though
 * Windows keeps it. */
DWELL_API dwell_status dwell_release_all(void);

/* Lets this thread's long calls be ended. `function` is the address of an int32_t (*)(uint64_t argument),
 * or 0 for none. A call that has computed or waited for a GPU for 0.2 s calls it on this thread, about
 * every 50 ms. It must not call dwell. If it returns anything but 0, the work stops and the call gives
 * DWELL_ERROR_INTERRUPTED: the frame does not count, and the outputs may be partly written.
 * Compiling, and what a GPU has already been given, run to their end. So a call on this thread keeps at
 * most 32 steps queued, and a longer run waits for the GPU. Waits for a feed have their own timeouts. */
DWELL_API dwell_status dwell_set_interrupt_check(uint64_t function, uint64_t argument);

/* Names an object of any kind in dwell_live_objects, and a buffer in reports of overruns too. */
DWELL_API dwell_status dwell_set_label(dwell_handle any, const char* label);

/* ---- Listings ---------------------------------------------------------------------------------
 * Functions that end in (text, text_bytes, out_bytes) write a terminated string, and its size with the
 * terminator to out_bytes, which may be null. A null `text` with text_bytes 0 asks only for the size.
 * Too little room is DWELL_ERROR_SIZE. */

/* A line for each handle of `context` that is not yet released, or of every context if that is 0, oldest
 * first. Tabs part its handle, kind, bytes, description and label. */
DWELL_API dwell_status dwell_live_objects(dwell_context context, char* text, int64_t text_bytes, int64_t* out_bytes);

/* The CPU, then each GPU. When CUDA cannot start at all, one entry with the id "cuda" says why. */
DWELL_API dwell_status dwell_device_count(int32_t* out);

/* Keys: "id" (what dwell_open takes), "name", "details", "problem" (empty for a device that can do
 * everything) and "opens" ("yes" or "no"). A GPU without NVRTC has a problem, but opens. */
DWELL_API dwell_status dwell_device_info(int32_t index, const char* key, char* text, int64_t text_bytes,
                                         int64_t* out_bytes);

DWELL_API dwell_status dwell_operator_count(int32_t* out);

/* Keys: "name", "signature", "summary", and "arguments": a line for each, with its name, kind, default
 * and description parted by tabs. */
DWELL_API dwell_status dwell_operator_info(int32_t index, const char* key, char* text, int64_t text_bytes,
                                           int64_t* out_bytes);

/* ---- Contexts --------------------------------------------------------------------------------- */

/* `device` is "auto", "cpu", "cuda" or "cuda:N". "auto" (also null or "") is DWELL_DEVICE if that is
 * set, else the first GPU that NVRTC is found for, else the CPU. "cuda" never falls back, and needs
 * only the driver until something must be compiled. */
DWELL_API dwell_status dwell_open(const char* device, dwell_context* out);

/* Keys: "id" ("cpu" or "cuda:N"), "name", "reason" (why this device was taken), and "fallback": empty, unless
 * "auto" took the CPU although a GPU is there. It then says why, and what to install; show it to the user.
 * "threads" and "host_memory" (in bytes) are what the context may use of the host, within a container's limits.
 * "cache_folder" is where dwell keeps what it can make again; it is empty if there is no such place. */
DWELL_API dwell_status dwell_context_info(dwell_context context, const char* key, char* text, int64_t text_bytes,
                                          int64_t* out_bytes);

/* Waits for the context's work. Results are right without it. It gives DWELL_ERROR_RESULT, once, if a run
 * has failed and no other call has said so. */
DWELL_API dwell_status dwell_sync(dwell_context context);

/* Names: live_handles, bytes_in_use, bytes_reserved, driver_allocations, compilations, launches,
 * bytes_uploaded, bytes_downloaded, table_bytes_uploaded, pinned_bytes_in_use, pinned_bytes_reserved,
 * bytes_staged. */
DWELL_API dwell_status dwell_counter(dwell_context context, const char* name, int64_t* out);

/* Bounds bytes_reserved; 0 restores the default, the device's whole memory. A cap below bytes_in_use
 * is refused. */
DWELL_API dwell_status dwell_pool_set_cap(dwell_context context, int64_t bytes);

/* Gives unused blocks back until at most keep_bytes are left on the device, and as many pinned. */
DWELL_API dwell_status dwell_pool_trim(dwell_context context, int64_t keep_bytes);

/* ---- Buffers ----------------------------------------------------------------------------------
 * Strides are in bytes. A host stride of 0 means packed rows, and then host_bytes must be exact. */

/* width x height pixels of 1 to 4 interleaved channels, rows packed. It reads as zeros. */
DWELL_API dwell_status dwell_buffer_create(dwell_context context, int32_t type, int64_t width, int64_t height,
                                           int32_t channels, dwell_buffer* out);

/* A rectangle of `parent` that shares its memory and keeps it alive. */
DWELL_API dwell_status dwell_buffer_view(dwell_buffer parent, int64_t x, int64_t y, int64_t width, int64_t height,
                                         dwell_buffer* out);

/* Outs may be null. */
DWELL_API dwell_status dwell_buffer_shape(dwell_buffer buffer, int32_t* out_type, int64_t* out_width,
                                          int64_t* out_height, int32_t* out_channels);

DWELL_API dwell_status dwell_upload(dwell_buffer buffer, int32_t host_type, const void* host, int64_t host_bytes,
                                    int64_t host_stride);

DWELL_API dwell_status dwell_download(dwell_buffer buffer, int32_t host_type, void* host, int64_t host_bytes,
                                      int64_t host_stride);

/* The buffers have one type and shape. They may overlap, or belong to different contexts. */
DWELL_API dwell_status dwell_copy(dwell_buffer src, dwell_buffer dst);

/* ---- Pipelines --------------------------------------------------------------------------------
 * Names come without their $ or @. */

DWELL_API dwell_status dwell_pipeline_create(dwell_context context, const char* text, dwell_pipeline* out);

/* A pipeline with the same values and bindings, for another thread. It compiles nothing, and
 * remembers no frames. */
DWELL_API dwell_status dwell_pipeline_clone(dwell_pipeline pipeline, dwell_pipeline* out);

/* Keys: "values" ($), "sliders" (the values that set a window or a shape, and so must be set before a plan is made),
 * "inputs" (@), "outputs", "kernels" and "stateful" (the operators that remember frames, and "state"). Each gives a
 * name a line, in order of first use. "columns" gives a line for the result and one for each output: the names of the
 * samples in a row of it, parted by tabs, or nothing. These give such lines too: "limits", the limit= of a table of
 * objects, or 0; and "orientations", a number with bit n set if the flips and turns up to some stage apply EXIF
 * orientation n. "reads_c" is 1 if some expression goes by the channel's number, or else 0. "text" is the text. */
DWELL_API dwell_status dwell_pipeline_info(dwell_pipeline pipeline, const char* key, char* text, int64_t text_bytes,
                                           int64_t* out_bytes);

#define DWELL_OUTPUT_IMAGE 1
#define DWELL_OUTPUT_NUMBER 2 /* 1x1, with a number in each channel, as from mean */
#define DWELL_OUTPUT_ROW 3    /* one row, as from histogram */
#define DWELL_OUTPUT_TABLE 4  /* a row for each object, or for each of some other things; see "limits" */

/* What `output` (null or "" is the result) holds, whatever the input. A number or a row stays one through the
 * operators that cannot change its size. */
DWELL_API dwell_status dwell_pipeline_output_kind(dwell_pipeline pipeline, const char* output, int32_t* out_kind);

/* Refuses a value that the text alone rules out. One that is wrong only for an input, or together with
 * another $value, is refused by the run. */
DWELL_API dwell_status dwell_pipeline_set(dwell_pipeline pipeline, const char* name, double value);

/* An @input, or where a named output goes; an output that is not bound is dropped. The pipeline keeps
 * the buffer's memory alive. A buffer of 0 unbinds either. */
DWELL_API dwell_status dwell_pipeline_bind(dwell_pipeline pipeline, const char* name, dwell_buffer buffer);

/* The kernel that the stages kernel(name) run. They give it its arguments, and leave those that are set
 * on its handle alone. The pipeline keeps the kernel alive. A kernel of 0 unbinds it. */
DWELL_API dwell_status dwell_pipeline_bind_kernel(dwell_pipeline pipeline, const char* name, dwell_kernel kernel);

/* Forgets the earlier frames that previous and the running_ operators go by, so that the next frame is
 * the first. Frames already pushed to a feed are not affected. */
DWELL_API dwell_status dwell_pipeline_reset_state(dwell_pipeline pipeline);

/* For a pipeline whose result is a state, as that of running_max is: keeps the state in this buffer, which
 * every frame then updates. It may also be a run's dst, which spares a copy. The next frame is the first.
 * The pipeline keeps the buffer's memory alive, and a clone has no such buffer. A buffer of 0 unbinds it. */
DWELL_API dwell_status dwell_pipeline_bind_state(dwell_pipeline pipeline, dwell_buffer buffer);

/* Optional: compiles and reserves for this input, and tells the shape of `output` (null or "" is the
 * result). Every @input must be bound; $values need not be set yet. Outs may be null. */
DWELL_API dwell_status dwell_pipeline_prepare(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                              int32_t channels, const char* output, int32_t* out_type,
                                              int64_t* out_width, int64_t* out_height, int32_t* out_channels);

/* Describes, for people, the passes that this input would run as and the bytes they move; with
 * with_source not 0, their generated code too. It compiles nothing. The wording may change. */
DWELL_API dwell_status dwell_pipeline_explain(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                              int32_t channels, int32_t with_source, char* text, int64_t text_bytes,
                                              int64_t* out_bytes);

/* `dst` has the result's type and shape. It may overlap `src` and the @inputs. */
DWELL_API dwell_status dwell_run(dwell_pipeline pipeline, dwell_buffer src, dwell_buffer dst);

/* Host to host, blocking. `src` and `dst` may overlap. */
DWELL_API dwell_status dwell_process(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                     int32_t channels, const void* src, int64_t src_bytes, int64_t src_stride,
                                     int32_t dst_type, void* dst, int64_t dst_bytes, int64_t dst_stride);

/* ---- Bundles ----------------------------------------------------------------------------------
 * A bundle is a pipeline with its kernels compiled ahead of time, so that a GPU runs it without NVRTC.
 * One that is cut short or altered is DWELL_ERROR_PIPELINE. */

/* Writes a bundle. It needs NVRTC, but no GPU and no driver. `inputs` lists the types of the input and
 * of each @input, as in "u8 u16x3 dark=u16 taps=5x1:f32". `architectures` lists compute capabilities,
 * as in "75 86"; null or "" is every generation that NVRTC knows. PTX is added for other GPUs. */
DWELL_API dwell_status dwell_bundle_compile(const char* text, const char* inputs, const char* architectures,
                                            const char* path);

/* Keys: "text", "inputs", "architectures", "format", "release", "compiler", and "device": what to open
 * in place of "auto", which wants NVRTC. That is the first GPU that the bundle has code for; or "auto"
 * if there is none, or if DWELL_DEVICE is set. */
DWELL_API dwell_status dwell_bundle_info(const char* path, const char* key, char* text, int64_t text_bytes,
                                         int64_t* out_bytes);
DWELL_API dwell_status dwell_bundle_info_bytes(const void* host, int64_t host_bytes, const char* key, char* text,
                                               int64_t text_bytes, int64_t* out_bytes);

/* As dwell_pipeline_create, from a bundle in a file or in memory. A GPU compiles only the kernels that
 * the bundle lacks, and the CPU runs its text. */
DWELL_API dwell_status dwell_pipeline_load(dwell_context context, const char* path, dwell_pipeline* out);
DWELL_API dwell_status dwell_pipeline_load_bytes(dwell_context context, const void* host, int64_t host_bytes,
                                                 dwell_pipeline* out);

/* ---- Pinned host memory -----------------------------------------------------------------------
 * A GPU copies pinned memory directly. Each call that takes host memory notices it, also if CUDA or
 * PyTorch pinned it. An address is a host pointer, as an integer. */

/* `bytes` of zeros, aligned to 64 bytes, that last until `out` or its context is released. */
DWELL_API dwell_status dwell_pinned_create(dwell_context context, int64_t bytes, dwell_pinned* out,
                                           uint64_t* out_address);

/* Pins the caller's own memory until `out` or its context is released, which must come before the
 * memory is freed. Ranges must not overlap. Memory that is read-only can be pinned, as a source. */
DWELL_API dwell_status dwell_pinned_register(dwell_context context, void* host, int64_t host_bytes, dwell_pinned* out);

/* ---- Feeds ------------------------------------------------------------------------------------
 * A feed runs a pipeline over frames of one shape, and overlaps the upload, compute and download of
 * different frames. One thread may push and pop, or one may push while another pops. A timeout of -1
 * waits for ever. Releasing a feed ends the calls that wait on it, with DWELL_ERROR_HANDLE. */

/* Holds up to `depth` frames that are not yet popped; 4 is a good choice. Every @input must be bound.
 * Each frame takes the pipeline's $values and bindings as they stand when it is pushed. */
DWELL_API dwell_status dwell_feed_create(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                         int32_t channels, int32_t depth, dwell_feed* out);

/* What a push does when the feed is full. */
#define DWELL_FULL_WAIT 0        /* the default: it waits for a pop, or times out */
#define DWELL_FULL_DROP_OLDEST 1 /* it drops the oldest frame not yet started; depth must be 2 or more */

/* The feed must be empty. */
DWELL_API dwell_status dwell_feed_set_when_full(dwell_feed feed, int32_t policy);

/* The tag (a camera's frame number, say) comes back with the frame. */
DWELL_API dwell_status dwell_feed_push(dwell_feed feed, int32_t host_type, const void* host, int64_t host_bytes,
                                       int64_t host_stride, int64_t tag, int32_t timeout_ms);

/* A push without the copy. Acquire lends a pinned slot for one frame, with packed rows; out_bytes may
 * be null. Several may be out at once, and each counts towards the depth. Submit pushes a slot, and
 * cancel hands one back unused. After a submit that is refused, the slot is still the caller's. */
DWELL_API dwell_status dwell_feed_acquire(dwell_feed feed, int32_t timeout_ms, uint64_t* out_address,
                                          int64_t* out_bytes);
DWELL_API dwell_status dwell_feed_submit(dwell_feed feed, uint64_t address, int64_t tag);
DWELL_API dwell_status dwell_feed_cancel(dwell_feed feed, uint64_t address);

/* No more frames will come: pop drains the feed and then gives DWELL_END, as push, acquire and submit
 * do at once. */
DWELL_API dwell_status dwell_feed_finish(dwell_feed feed);

/* Waits for the oldest frame, and hands back the one popped before. out_tag may be null. With
 * DWELL_ERROR_RESULT the frame has been popped too, and the message gives its tag. */
DWELL_API dwell_status dwell_feed_pop(dwell_feed feed, int32_t timeout_ms, int64_t* out_tag);

/* An output of the frame last popped; null or "" is the result. */
DWELL_API dwell_status dwell_feed_read(dwell_feed feed, const char* output, int32_t host_type, void* host,
                                       int64_t host_bytes, int64_t host_stride);

/* A read without the copy: lends the output, with packed rows, until a pop gives another frame or the
 * feed is released. out_bytes may be null. */
DWELL_API dwell_status dwell_feed_borrow(dwell_feed feed, const char* output, uint64_t* out_address,
                                         int64_t* out_bytes);

/* Names: frames_pushed, frames_popped, frames_dropped, and frames_held (pushed, and neither of those). */
DWELL_API dwell_status dwell_feed_counter(dwell_feed feed, const char* name, int64_t* out);

/* ---- Arrays with axes -------------------------------------------------------------------------
 * These are the long forms of the calls above. `axes` has a letter for each axis: t (frames), z, y, x and c (channels),
 * in any order, and x among them. `extents`, `starts` and `strides` have a number for each letter, and `rank` is how
 * many that is. Strides are in bytes. Null strides mean packed, with the last axis innermost, and then the byte count
 * must be exact. Wherever two arrays must agree, an axis of length 1 is as good as none. */

#define DWELL_MAX_AXES 5

/* Packed in the order of `axes`. It reads as zeros. */
DWELL_API dwell_status dwell_buffer_create_array(dwell_context context, int32_t type, const char* axes,
                                                 const int64_t* extents, int32_t rank, dwell_buffer* out);

/* A part of `parent` along `axes`, which need not hold x, and all of it along the others. It has its parent's axes. */
DWELL_API dwell_status dwell_buffer_view_array(dwell_buffer parent, const char* axes, const int64_t* starts,
                                               const int64_t* extents, int32_t rank, dwell_buffer* out);

DWELL_API dwell_status dwell_buffer_wrap_array(dwell_context context, uint64_t address, int32_t type, const char* axes,
                                               const int64_t* extents, const int64_t* strides, int32_t rank,
                                               dwell_buffer* out);

/* Outs may be null. out_extents and out_strides have room for `room` numbers; DWELL_MAX_AXES is always enough, and one
 * byte more for out_axes. A buffer of the short form has the axes "yxc". */
DWELL_API dwell_status dwell_buffer_shape_array(dwell_buffer buffer, int32_t* out_type, char* out_axes,
                                                int64_t out_axes_bytes, int64_t* out_extents, int64_t* out_strides,
                                                int32_t room);

/* The host's array has the buffer's type and extents, in any order. */
DWELL_API dwell_status dwell_upload_array(dwell_buffer buffer, int32_t host_type, const char* axes,
                                          const int64_t* extents, const int64_t* strides, int32_t rank,
                                          const void* host, int64_t host_bytes);
DWELL_API dwell_status dwell_download_array(dwell_buffer buffer, int32_t host_type, const char* axes,
                                            const int64_t* extents, const int64_t* strides, int32_t rank, void* host,
                                            int64_t host_bytes);

/* For a packed input, and a packed result that has `dst_axes`. If that is null or "", the result has the input's axes
 * in their order, as the named outputs do, and any more that it needs: c at the end, and the others in the order tzyx.
 * Outs are as for dwell_buffer_shape_array. */
DWELL_API dwell_status dwell_pipeline_prepare_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                    const int64_t* extents, int32_t rank, const char* dst_axes,
                                                    const char* output, int32_t* out_type, char* out_axes,
                                                    int64_t out_axes_bytes, int64_t* out_extents, int32_t room);

DWELL_API dwell_status dwell_pipeline_explain_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                    const int64_t* extents, int32_t rank, const char* dst_axes,
                                                    int32_t with_source, char* text, int64_t text_bytes,
                                                    int64_t* out_bytes);

DWELL_API dwell_status dwell_process_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                           const int64_t* extents, const int64_t* strides, int32_t rank,
                                           const void* src, int64_t src_bytes, int32_t dst_type, const char* dst_axes,
                                           const int64_t* dst_extents, const int64_t* dst_strides, int32_t dst_rank,
                                           void* dst, int64_t dst_bytes);

/* Each push is one such array. Slots and borrowed outputs are packed, with the axes that dwell_pipeline_prepare_array
 * tells. */
DWELL_API dwell_status dwell_feed_create_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                               const int64_t* extents, int32_t rank, const char* dst_axes,
                                               int32_t depth, dwell_feed* out);
DWELL_API dwell_status dwell_feed_push_array(dwell_feed feed, int32_t host_type, const char* axes,
                                             const int64_t* extents, const int64_t* strides, int32_t rank,
                                             const void* host, int64_t host_bytes, int64_t tag, int32_t timeout_ms);
DWELL_API dwell_status dwell_feed_read_array(dwell_feed feed, const char* output, int32_t host_type, const char* axes,
                                             const int64_t* extents, const int64_t* strides, int32_t rank, void* host,
                                             int64_t host_bytes);

/* ---- Plans ------------------------------------------------------------------------------------
 * What a pipeline would do with an input, for a program that shares the work out in tiles. These compile nothing and
 * take no memory, so the input may be larger than any device. Each @input must be bound or declared. `axis` is "t",
 * "z", "y" or "x". Outs may be null. */

/* Gives an @input a shape, for the next four calls only. It holds until the @input is bound or unbound. */
DWELL_API dwell_status dwell_pipeline_declare_input(dwell_pipeline pipeline, const char* name, int32_t type,
                                                    const char* axes, const int64_t* extents, int32_t rank);

/* The shape that dwell_pipeline_prepare_array would tell. Bit n of out_aligned is set if each place along axis n
 * of that shape stands for the same place of the input, so that the input's coordinates apply. */
DWELL_API dwell_status dwell_pipeline_plan_output(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                  const int64_t* extents, int32_t rank, const char* dst_axes,
                                                  const char* output, int32_t* out_type, char* out_axes,
                                                  int64_t out_axes_bytes, int64_t* out_extents, int32_t room,
                                                  int32_t* out_aligned);

/* How far before and after a part of any output the inputs are needed along `axis`. A border can turn a step one way
 * into a step the other, so give a tile their sum on both sides, and start it at an even x and y. Both are -1 if all of
 * the axis is needed, and the text then says why, for people. Otherwise it is empty. */
DWELL_API dwell_status dwell_pipeline_plan_reach(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                 const int64_t* extents, int32_t rank, const char* axis,
                                                 int64_t* out_before, int64_t* out_after, char* text,
                                                 int64_t text_bytes, int64_t* out_bytes);

/* How the @input `name` is read along `axis`, as 0 or 1: round each result's own place, so that it is cut up with the
 * input unless it broadcasts; and anywhere, as tables and taps are, so that each tile needs all of it. */
DWELL_API dwell_status dwell_pipeline_plan_input(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                 const int64_t* extents, int32_t rank, const char* name,
                                                 const char* axis, int32_t* out_by_pixel, int32_t* out_as_whole);

#define DWELL_COUNTED_X 1
#define DWELL_COUNTED_Y 2
#define DWELL_COUNTED_Z 4

/* The width and height of an output's pixel, in pixels of the input: 2 and 2 after bin(2). Both are 0 after a warp.
 * out_transposed is 1 if the width lies along the input's y. A measurement has those of the image that it measures. If
 * its values are numbers of pixels, out_counted has a DWELL_COUNTED_ bit for each axis that they were counted along. */
DWELL_API dwell_status dwell_pipeline_plan_pixel(dwell_pipeline pipeline, int32_t type, const char* axes,
                                                 const int64_t* extents, int32_t rank, const char* output,
                                                 double* out_width, double* out_height, int32_t* out_transposed,
                                                 int32_t* out_counted);

/* ---- Lists of objects -------------------------------------------------------------------------
 * A table of objects is an image with limit= rows. A list has all the objects, however many. */

/* From now on `output` (null or "" is the result), whose last stage must be objects, is a list. The
 * image that stands for it is 1x1 of u32, the number of objects. Each frame waits for its lists. */
DWELL_API dwell_status dwell_pipeline_list_objects(dwell_pipeline pipeline, const char* output);

/* From now on it is a table again, as it must be for an input of several slices. */
DWELL_API dwell_status dwell_pipeline_unlist_objects(dwell_pipeline pipeline, const char* output);

/* A list of a pipeline's last dwell_run or dwell_process, or of the frame that a feed last popped: a
 * row of the first ten f64 for each label that has pixels, the lowest first. A null `host` with
 * host_bytes 0 asks only for the count of rows. Too little room is DWELL_ERROR_SIZE. out_count may be null. */
DWELL_API dwell_status dwell_objects_read(dwell_handle pipeline_or_feed, const char* output, int32_t host_type,
                                          void* host, int64_t host_bytes, int64_t* out_count);

/* The same for any one column, such as "perimeter": an f64 for each object. dwell_pipeline_info names them all. */
DWELL_API dwell_status dwell_objects_read_column(dwell_handle pipeline_or_feed, const char* output, const char* column,
                                                 int32_t host_type, void* host, int64_t host_bytes, int64_t* out_count);

/* ---- Your own kernels -------------------------------------------------------------------------
 * Arguments are counted from 0, are checked against the kernel's signature, and stay set. */

/* Compiles the __global__ function `name`, such as "add", "ns::add" or "add<float, 3>", from CUDA C++.
 * `options` may be null. They are NVRTC's, such as -I and -D, parted by spaces; double quotes keep a
 * space. */
DWELL_API dwell_status dwell_kernel_create(dwell_context context, const char* source, const char* name,
                                           const char* options, dwell_kernel* out);

/* The same from PTX, a cubin or a fatbin, which needs no NVRTC. `name` may also be mangled, or a whole
 * declaration, such as "add(float* values, int count)". That picks an overload, and gives the types of an
 * extern "C" kernel, of which a cubin has only the sizes. */
DWELL_API dwell_status dwell_kernel_load(dwell_context context, const void* image, int64_t image_bytes,
                                         const char* name, dwell_kernel* out);

#define DWELL_CUDA_FUNCTION 1 /* a CUfunction of the context's GPU, as from cudaGetFuncBySymbol */
#define DWELL_CUDA_KERNEL 2   /* a CUkernel, as from cudaGetKernel, which suits every GPU */

/* A __global__ function of the caller's own, which must stay loaded while the kernel, its clones and the
 * pipelines that it is bound to are in use. `declaration` is as above, and may be null or lack the name. It needs
 * driver 550. */
DWELL_API dwell_status dwell_kernel_wrap(dwell_context context, uint64_t function, int32_t kind,
                                         const char* declaration, dwell_kernel* out);

/* A kernel with the same arguments, for another thread. It compiles nothing. */
DWELL_API dwell_status dwell_kernel_clone(dwell_kernel kernel, dwell_kernel* out);

/* Keys: "name", "signature", "parameters" (a line for each, with its type), "log" (the compiler's warnings), and
 * "digest" (a hash of all that its code was made from, headers included; it is empty for a wrapped function). */
DWELL_API dwell_status dwell_kernel_info(dwell_kernel kernel, const char* key, char* text, int64_t text_bytes,
                                         int64_t* out_bytes);

/* For a pointer. The buffer must be packed, in the order of its axes. The kernel keeps its memory alive. */
DWELL_API dwell_status dwell_kernel_set_buffer(dwell_kernel kernel, int32_t index, dwell_buffer buffer);

#define DWELL_STRIDE_BYTES 1
#define DWELL_STRIDE_ELEMENTS 2 /* of the pointer's type */

/* For a kernel that takes strides: sets the pointer to a buffer or view, and for each of the `rank` letters of
 * `axes` the argument in stride_indices to that axis's stride. Each other axis must be packed: its stride is that of
 * the buffer's next axis times the extent of that one. The short form is for "y". */
DWELL_API dwell_status dwell_kernel_set_strided_array(dwell_kernel kernel, int32_t index, dwell_buffer buffer,
                                                      const char* axes, const int64_t* stride_indices, int32_t rank,
                                                      int32_t stride_unit);
DWELL_API dwell_status dwell_kernel_set_strided(dwell_kernel kernel, int32_t index, dwell_buffer buffer,
                                                int32_t stride_index, int32_t stride_unit);

/* For a pointer that the kernel can do without. */
DWELL_API dwell_status dwell_kernel_set_null(dwell_kernel kernel, int32_t index);

/* For a number. Either is converted to the parameter's type, or refused if that cannot hold it. */
DWELL_API dwell_status dwell_kernel_set_integer(dwell_kernel kernel, int32_t index, int64_t value);
DWELL_API dwell_status dwell_kernel_set_real(dwell_kernel kernel, int32_t index, double value);

/* For a struct or a vector such as float4, by value; also for a number. Only the size is checked. */
DWELL_API dwell_status dwell_kernel_set_bytes(dwell_kernel kernel, int32_t index, const void* host, int64_t host_bytes);

/* Writes the whole of a __constant__ or __device__ variable at global scope. The kernels that one context
 * has from the same source and options share their variables, but a template's instance may have its own. */
DWELL_API dwell_status dwell_kernel_set_variable(dwell_kernel kernel, const char* name, const void* host,
                                                 int64_t host_bytes);

/* A thread for each of width x height x depth positions, in blocks that dwell chooses. */
DWELL_API dwell_status dwell_kernel_launch(dwell_kernel kernel, int64_t width, int64_t height, int64_t depth);

/* As <<<grid, block, shared_bytes>>>. */
DWELL_API dwell_status dwell_kernel_launch_grid(dwell_kernel kernel, int64_t grid_x, int64_t grid_y, int64_t grid_z,
                                                int64_t block_x, int64_t block_y, int64_t block_z,
                                                int64_t shared_bytes);

/* ---- Sharing with other CUDA code -------------------------------------------------------------
 * An address is a device pointer, and a stream is a cudaStream_t, as integers. Work in the legacy
 * default stream, or in the context's own, needs no ordering calls. */

/* The address holds for as long as the buffer's memory lives. out_stride may be null. */
DWELL_API dwell_status dwell_buffer_address(dwell_buffer buffer, uint64_t* out_address, int64_t* out_stride);

/* A buffer over device memory that stays the caller's; a stride of 0 means packed. Releasing it waits
 * for the context's work, and ends its views and bindings too, so the memory can then be freed. */
DWELL_API dwell_status dwell_buffer_wrap(dwell_context context, uint64_t address, int32_t type, int64_t width,
                                         int64_t height, int32_t channels, int64_t stride, dwell_buffer* out);

DWELL_API dwell_status dwell_context_stream(dwell_context context, uint64_t* out_stream);

/* The context's later work waits for what is in `stream` now. The host waits only for UINT64_MAX: all streams. */
DWELL_API dwell_status dwell_order_after(dwell_context context, uint64_t stream);

/* Later work in `stream` waits for what is in the context now. The host waits only for UINT64_MAX: all streams. */
DWELL_API dwell_status dwell_order_before(dwell_context context, uint64_t stream);

/* ---- Timers -----------------------------------------------------------------------------------
 * A timer measures the device's time between two points in its context's order of work. */

DWELL_API dwell_status dwell_timer_create(dwell_context context, dwell_timer* out);
DWELL_API dwell_status dwell_timer_start(dwell_timer timer);
DWELL_API dwell_status dwell_timer_stop(dwell_timer timer);

/* Waits until the device has reached the stop. */
DWELL_API dwell_status dwell_timer_elapsed(dwell_timer timer, double* out_milliseconds);

#ifdef __cplusplus
}
#endif

#endif /* DWELL_H */
