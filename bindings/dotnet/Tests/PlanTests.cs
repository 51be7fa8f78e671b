namespace Dwell.Tests;

internal static class PlanTests
{
    [Test]
    public static void APlanNeedsNeitherMemoryNorBuffers(Context context)
    {
        using var pipeline = new Pipeline(
            context, "output half = bin(2); map(v(-1, 0) + v(3, 0) - @dark) | convolve(@taps)");
        Plan plan = pipeline.GetPlan(Shape.Of<ushort>("zyx", 9000, 20000, 30000), resultAxes: "yxz");
        Throws<UnsetException>(() => plan.GetOutputShape(), "dark");
        pipeline.DeclareInput("dark", Shape.Of<ushort>("yx", 20000, 30000));
        pipeline.DeclareInput("taps", Shape.Of<float>(1, 3));
        Equal(Shape.Of<float>("yxz", 20000, 30000, 9000), plan.GetOutputShape());
        Equal(("yxz", "z"), (plan.GetAlignedAxes(), plan.GetAlignedAxes("half")));
        Equal((1.0, 1.0, false, CountedAxes.None), plan.GetPixel());
        Equal((InputUse.ByPixel, InputUse.AsWhole), (plan.GetInputUse("dark", 'z'), plan.GetInputUse("taps", 'y')));
        Equal((0, 0), (context.GetCounter("bytes_in_use"), context.GetCounter("compilations")));
    }

    [Test]
    public static void AReachIsNullWhereTheWholeAxisIsNeeded(Context context)
    {
        var input = Shape.Of<byte>("tyx", 5, 40, 50);
        using var window = new Pipeline(context, "map(v(-1, 0) + v(3, 0))");
        Equal(new Reach(1, 3), window.GetPlan(input).GetReach('x'));
        Equal(4, window.GetPlan(input).GetReach('x')!.Value.Halo);
        using var measure = new Pipeline(context, "mean");
        Equal(null, measure.GetPlan(input).GetReach('y', out string reason));
        Has(reason, "mean");
        Equal(new Reach(0, 0), measure.GetPlan(input).GetReach('t'));
        Throws<DwellArgumentException>(() => measure.GetPlan(input).GetReach('c'), "'c'");
    }

    [Test]
    public static void UnbindingLetsGoOfTheMemory(Context context)
    {
        using var pipeline = new Pipeline(context, "map(v - @dark)");
        using (var dark = new DeviceBuffer<float>(context, 100, 100)) pipeline.Bind("dark", dark);
        That(context.GetCounter("bytes_in_use") > 0, "the pipeline keeps it");
        pipeline.Unbind("dark");
        Equal(0, context.GetCounter("bytes_in_use"));
        Throws<UnsetException>(() => pipeline.Process<float, float>(new float[100, 100]), "dark");
    }

    [Test]
    public static void AListBecomesATableAgainAndAFailedFrameHasItsTag(Context context)
    {
        using var pipeline = new Pipeline(context, "label | objects(input, columns=[sum], limit=1)");
        Equal(OutputKind.Table, pipeline.GetOutputKind());
        byte[] two = [4, 0, 9];
        pipeline.ListObjects();
        Items([2u], pipeline.Process<byte, uint>(two, 3, 1));
        Items([4.0, 9.0], pipeline.GetObjectColumn("sum"));
        Equal(2.0, pipeline.GetObjects()[1].X);
        pipeline.UnlistObjects();
        Equal(null, Throws<ResultException>(() => pipeline.Process<byte, double>(two, 3, 1)).Tag);
        using var feed = new Feed<byte>(pipeline, 3, 1);
        feed.Push(two, tag: -42);
        Equal(-42, Throws<ResultException>(() => feed.Pop()).Tag);
    }
}
