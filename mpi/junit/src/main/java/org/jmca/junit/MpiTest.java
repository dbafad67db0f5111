package org.jmca.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method on every rank of a new job, whose ranks are threads of this JVM.
 *
 * {@snippet :
 * @MpiTest(ranks = {1, 2, 5})
 * void everybodyIsCounted(Intracomm world) throws MPIException {
 *   int[] count = {1};
 *   world.allReduce(count, 1, MPI.INT, MPI.SUM);
 *   assertEquals(world.getSize(), count[0]);
 * }
 * }
 *
 * <p>A parameter of type {@link mpi.Intracomm} is the job's world, and one of type {@link
 * mpi.Session} the rank's session. JUnit resolves any other once for all ranks. The ranks share the
 * test instance and all static fields; {@code @BeforeEach} and {@code @AfterEach} run once, outside
 * the job. An MPI error throws, and the first rank that throws fails the test.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(MpiTestExtension.class)
public @interface MpiTest {
  /** The sizes of the jobs. The method runs as one test for each. */
  int[] ranks() default 2;

  /** MCA parameters, each as {@code name=value}, or as {@code 3:name=value} for rank 3 alone. */
  String[] mca() default {};

  /** Host names for the ranks to pretend, dealt out in turn: "a", "a", "b" has 0, 1 and 3 on a. */
  String[] hosts() default {};

  /** After so many seconds the test fails with every rank's stack, unless it is being debugged. */
  int timeoutSeconds() default 60;
}
