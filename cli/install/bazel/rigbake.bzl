"""Bakes assets with rigbake, in one hermetic action each."""

def _rigbake_asset_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".rbk")
    inputs = ctx.files.srcs + ctx.files.data
    args = ctx.actions.args()
    args.add("bake")
    args.add_all(ctx.files.srcs)
    args.add("--output", output)

    # Bazel schedules the actions, one a core.
    args.add_all(["--quiet", "--jobs", "1"])

    # Each is named, since a sandbox links its inputs one by one from wherever they lie.
    args.add_all(ctx.files.data, before_each = "--allow-read")
    args.add_all(ctx.attr.options)

    # The action has no shell, environment or absolute path, so its key is the same in every checkout.
    ctx.actions.run(
        executable = ctx.executable.tool,
        arguments = [args],
        inputs = inputs,
        outputs = [output],
        mnemonic = "Rigbake",
        progress_message = "Baking " + output.short_path,
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

rigbake_asset = rule(
    doc = "Bakes NAME.rbk from one or more files.",
    implementation = _rigbake_asset_impl,
    attrs = {
        "srcs": attr.label_list(
            doc = "The inputs of `rigbake bake`, in order; the first may be a recipe.",
            allow_files = True,
            allow_empty = False,
            mandatory = True,
        ),
        "data": attr.label_list(
            doc = "The files that those refer to: buffers, textures and a recipe's inputs.",
            allow_files = True,
        ),
        "options": attr.string_list(doc = "Further flags for `rigbake bake`."),
        "tool": attr.label(
            doc = "The rigbake program. Its content is part of the action's key.",
            allow_single_file = True,
            executable = True,
            cfg = "exec",
            mandatory = True,
        ),
    },
)
