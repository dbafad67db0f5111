package org.jmca.itests.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code that docs/api.md shows. Its first block declares what the others use. */
class GuideIT {
  @Test
  void everyBlockCompilesAndItsAssertionsHold(@TempDir Path folder) throws IOException {
    List<String> blocks = Manual.blocks("api.md", "java");
    String source =
        """
        import module java.base;
        import mpi.*;

        public class Guide {
          public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            %s
            { %s }
            MPI.Finalize();
          }
        }
        """
            .formatted(blocks.getFirst(), String.join("} {", blocks.subList(1, blocks.size())));
    Path program = Files.writeString(folder.resolve("Guide.java"), source);
    Launch.jmca("run", "-n", 3, "-J-ea", program).run().assertClean();
  }
}
