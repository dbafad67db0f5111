package org.jmca.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.cli.jvm.JavaArguments.Form;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaArgumentsTest {
  @TempDir Path folder;

  private JavaArguments parse(String words) throws IOException {
    return JavaArguments.parse(List.of(words.split(" ")), folder);
  }

  @Test
  void theValueOfAnOptionIsNotTakenForTheProgram() throws IOException {
    assertThat(parse("-cp a --add-modules m -p mods --class-path=b Main -cp c @d"))
        .isEqualTo(
            new JavaArguments(
                List.of("--add-modules=m", "-p", "mods"),
                "b",
                Form.CLASS,
                "Main",
                List.of("-cp", "c", "@d")));
  }

  @Test
  void aClassPathInAnArgumentFileIsFound() throws IOException {
    Files.writeString(folder.resolve("args"), "# flags\r\n-ea -cp \"my lib\"\r\n-jar\r\n");
    assertThat(parse("@args app.jar"))
        .isEqualTo(new JavaArguments(List.of("-ea"), "my lib", Form.JAR, "app.jar", List.of()));
  }
}
