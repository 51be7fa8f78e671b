import ij.ImagePlus;
import ij.io.Opener;
import ij.measure.Calibration;
import ij.process.ImageStatistics;

/** Prints a line for each file: its dimensions, calibration, last label and mean, as ImageJ has them. */
public class OpenInImageJ {
  public static void main(String[] paths) {
    for (String path : paths) {
      ImagePlus image = new Opener().openImage(path);
      Calibration scale = image.getCalibration();
      double sum = 0;
      for (int plane = 1; plane <= image.getStackSize(); ++plane) {
        sum += ImageStatistics.getStatistics(image.getStack().getProcessor(plane), ImageStatistics.MEAN, scale).mean;
      }
      String label = image.getStack().getSliceLabel(image.getStackSize());
      if (image.getStackSize() == 1) label = null;  // it would be the description
      for (int length : image.getDimensions()) System.out.print(length + " ");
      System.out.printf("%s %s %s %s %s %s %s%n", (float) scale.pixelWidth, (float) scale.pixelHeight, scale.pixelDepth,
          scale.getUnit(), scale.frameInterval, label == null ? "-" : label, sum / image.getStackSize());
    }
  }
}
