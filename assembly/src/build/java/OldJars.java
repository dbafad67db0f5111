import java.io.IOException;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.constant.ModuleDesc;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/**
 * Makes the jars that old build scripts and job scripts look for in lib. mpi.jar and mpj.jar hold
 * the signatures of the real APIs as classes for Java 8, and no code.
 */
public final class OldJars {
  private static final String REFUSAL =
      "this jar is only for compiling; start the program with jmca's mpirun or mpjrun.sh";

  /** Types that an older javac would look for in vain. */
  private static final Pattern UNKNOWN_TYPE =
      Pattern.compile("Ljava/lang/(foreign/|Record;)|Lorg/");

  private static final String STARTER = "org/jmca/starter/Starter.class";

  private OldJars() {}

  /** Takes the jars of the two APIs, the source of Starter, and the folder for the results. */
  public static void main(String[] args) throws IOException {
    Path lib = Files.createDirectories(Path.of(args[3]));
    writeSignatures(Path.of(args[0]), lib, "mpi");
    writeSignatures(Path.of(args[1]), lib, "mpj");
    String[] options = {"--release", "8", "-Xlint:-options", "-d", args[3], args[2]};
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) {
      throw new IOException(args[2] + " does not compile");
    }
    write(
        lib.resolve("starter.jar"),
        "Main-Class: org.jmca.starter.Starter\n",
        Map.of(STARTER, Files.readAllBytes(lib.resolve(STARTER))));
  }

  private static void writeSignatures(Path api, Path lib, String name) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (JarFile jar = new JarFile(api.toFile())) {
      for (JarEntry entry : jar.stream().toList()) {
        if (entry.getName().matches("(mp[ij]\\w*|xdev)/\\w+(\\$[A-Z]\\w*)*\\.class")) {
          ClassModel real = ClassFile.of().parse(jar.getInputStream(entry).readAllBytes());
          classes.put(
              entry.getName(),
              ClassFile.of().build(real.thisClass().asSymbol(), stub -> describe(real, stub)));
        }
      }
    }
    // As a module that nobody requires, it stays out of a module path that names all of lib.
    ModuleAttribute module =
        ModuleAttribute.of(
            ModuleDesc.of("jmca.signatures." + name),
            declared ->
                declared.requires(ModuleDesc.of("java.base"), ClassFile.ACC_MANDATED, null));
    classes.put("META-INF/versions/25/module-info.class", ClassFile.of().buildModule(module));
    write(lib.resolve(name + ".jar"), "Multi-Release: true\n", classes);
  }

  private static void describe(ClassModel real, ClassBuilder stub) {
    stub.withVersion(ClassFile.JAVA_8_VERSION, 0).withFlags(real.flags().flagsMask());
    stub.withSuperclass(
        real.superclass()
            .map(ClassEntry::asSymbol)
            .filter(OldJars::isKnown)
            .orElse(ConstantDescs.CD_Object));
    stub.withInterfaceSymbols(
        real.interfaces().stream().map(ClassEntry::asSymbol).filter(OldJars::isKnown).toList());
    real.findAttribute(Attributes.signature()).filter(_ -> isKnown("", real)).ifPresent(stub);
    real.findAttribute(Attributes.innerClasses())
        .ifPresent(
            inner ->
                stub.with(
                    InnerClassesAttribute.of(
                        inner.classes().stream()
                            .filter(
                                one ->
                                    one.outerClass().isPresent()
                                        && one.innerClass().asInternalName().matches("(mp|xdev).*"))
                            .toList())));
    for (FieldModel field : real.fields()) {
      if (isVisible(field.flags().flagsMask()) && isKnown(field.fieldType().stringValue(), field)) {
        stub.withField(
            field.fieldName().stringValue(),
            field.fieldTypeSymbol(),
            copy -> {
              copy.withFlags(field.flags().flagsMask());
              field.findAttribute(Attributes.constantValue()).ifPresent(copy);
              field.findAttribute(Attributes.signature()).ifPresent(copy);
              field.findAttribute(Attributes.deprecated()).ifPresent(copy);
            });
      }
    }
    for (MethodModel method : real.methods()) {
      if (isVisible(method.flags().flagsMask())
          && isKnown(method.methodType().stringValue(), method)) {
        stub.withMethod(
            method.methodName().stringValue(),
            method.methodTypeSymbol(),
            method.flags().flagsMask(),
            copy -> {
              method.findAttribute(Attributes.exceptions()).ifPresent(copy);
              method.findAttribute(Attributes.signature()).ifPresent(copy);
              method.findAttribute(Attributes.deprecated()).ifPresent(copy);
              method.code().ifPresent(_ -> copy.withCode(OldJars::refuse));
            });
      }
    }
  }

  private static void refuse(CodeBuilder code) {
    ClassDesc failure = ClassDesc.of(UnsupportedOperationException.class.getName());
    code.new_(failure)
        .dup()
        .loadConstant(REFUSAL)
        .invokespecial(
            failure,
            ConstantDescs.INIT_NAME,
            MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String))
        .athrow();
  }

  private static boolean isVisible(int flags) {
    return (flags & (ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED)) != 0;
  }

  private static boolean isKnown(ClassDesc type) {
    return !UNKNOWN_TYPE.matcher(type.descriptorString()).find();
  }

  private static boolean isKnown(String descriptor, AttributedElement element) {
    String generic =
        element
            .findAttribute(Attributes.signature())
            .map(one -> one.signature().stringValue())
            .orElse("");
    return !UNKNOWN_TYPE.matcher(descriptor + generic).find();
  }

  private static void write(Path file, String headers, Map<String, byte[]> classes)
      throws IOException {
    Map<String, byte[]> entries = new TreeMap<>(classes);
    entries.put(
        JarFile.MANIFEST_NAME,
        ("Manifest-Version: 1.0\n" + headers).getBytes(StandardCharsets.UTF_8));
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> content : entries.entrySet()) {
        JarEntry entry = new JarEntry(content.getKey());
        // A fixed time keeps the build repeatable, and with it the name of the start-up cache.
        entry.setTimeLocal(LocalDateTime.of(2026, 1, 1, 0, 0));
        jar.putNextEntry(entry);
        jar.write(content.getValue());
      }
    }
  }
}
