package org.jmca.itests.messages;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.Message;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No overload that takes more kinds of buffer, or longer counts, may make a call ambiguous. */
class OverloadsIT {
  @ParameterizedTest
  @ValueSource(classes = {CartComm.class, GraphComm.class, Intercomm.class, Message.class})
  void nullsAndIntLiteralsAlwaysHaveOneBestOverload(Class<?> type) {
    Map<List<Object>, List<Method>> rivals =
        Stream.of(type.getMethods()).collect(Collectors.groupingBy(OverloadsIT::callWithLiterals));
    assertThat(rivals.values())
        .anyMatch(methods -> methods.size() > 1)
        .allMatch(
            methods ->
                methods.stream()
                    .anyMatch(best -> methods.stream().allMatch(other -> isAsNarrow(best, other))));
  }

  private static List<Object> callWithLiterals(Method method) {
    return List.of(
        method.getName(), Stream.of(method.getParameterTypes()).map(Class::isPrimitive).toList());
  }

  private static boolean isAsNarrow(Method method, Method other) {
    Class<?>[] ours = method.getParameterTypes();
    Class<?>[] theirs = other.getParameterTypes();
    return IntStream.range(0, ours.length)
        .allMatch(
            i ->
                theirs[i].isAssignableFrom(ours[i])
                    || (ours[i] == int.class
                        && (theirs[i] == long.class || theirs[i] == double.class)));
  }
}
