package org.jmca.base.host;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jmca.base.param.Assignment;
import org.jmca.base.param.ParamFile;

/**
 * What a {@code --tune} file sets.
 *
 * @param params the parameters, by their names in lower case
 * @param exports the {@code -x} options; one without a value passes on the launcher's own
 */
public record TuneFile(Map<String, String> params, Map<String, Optional<String>> exports) {
  /**
   * Reads a file.
   *
   * @throws org.jmca.base.McaException naming the file and the line, if it is missing or holds junk
   */
  public static TuneFile read(Path path) {
    ParamFile file = ParamFile.read(path);
    Map<String, String> params = new LinkedHashMap<>();
    for (Assignment set : file.assignments().reversed()) {
      params.put(set.name(), set.value());
    }
    return new TuneFile(
        Collections.unmodifiableMap(params), Collections.unmodifiableMap(file.exports()));
  }
}
