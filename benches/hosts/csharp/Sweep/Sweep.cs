// The `api` suite's host in C#. Its steps are those of the C files, which say what each group's things are.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    public static void Run(in SweepInput input)
    {
        string group = Marshal.PtrToStringUTF8(input.Group)!;
        if (group == "start-up")
        {
            StartUp(input);
            return;
        }
        var sweep = new Sweep(input, new());
        sweep.TimeFrame();
        sweep.Group(group)();
        double start = input.Now();
        sweep.Dispose();
        Report(input, "destroy-context", sweep.count, start);
    }

    private Action Group(string name) => name switch
    {
        "textures" => Textures,
        "image" => Image,
        "buffers" => Buffers,
        "meshes" => Meshes,
        "lods" => Lods,
        "geometry" => Geometry,
        "materials" => Materials,
        "shaders" => Shaders,
        "renderers" => Renderers,
        "modes" => Modes,
        "views" => Views,
        "objects" => Objects,
        "layouts" => Layouts,
        "instances" => Instances,
        "animation" => Animation,
        "commands" => Commands,
        "targets" => Targets,
        "pipeline" => Pipeline,
        "features" => Features,
        "windows" => Windows,
        "sharing" => Sharing,
        "profiles" => Profiles,
        "captures" => Captures,
        _ => throw new ArgumentException($"there is no group {name}"),
    };
}
