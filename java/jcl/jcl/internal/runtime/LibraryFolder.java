package jcl.internal.runtime;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import jcl.internal.base.Platform;

/** Makes the fresh folder that the native library is unpacked into, in which no other user can change anything. */
final class LibraryFolder {
    private static final String PREFIX = "jcl-";
    private static final int NAME_ATTEMPTS = 100;
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
    private static final int STICKY = 0b1_000_000_000;
    /** Another JVM may be about to load the library in a younger folder. */
    private static final long LEFTOVER_MILLIS = 60_000;

    private LibraryFolder() {
    }

    static Path create(Path parent) throws IOException {
        if (Platform.IS_WINDOWS) {
            return keepToOwner(createFresh(parent));
        }
        int mode = (Integer) Files.getAttribute(parent, "unix:mode");
        if ((mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0) {
            throw new IOException("other users can replace what is in " + parent);
        }
        return createFresh(parent, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Windows deletes no library that is loaded. So each JVM deletes those of the JVMs that have ended. */
    static void deleteLeftovers(File parent, String fileName) {
        String[] names = parent.list();
        for (String name : names == null ? new String[0] : names) {
            File folder = new File(parent, name);
            if (name.startsWith(PREFIX) && folder.lastModified() < System.currentTimeMillis() - LEFTOVER_MILLIS
                && name.matches(PREFIX.concat("[0-9a-f]+")) && new File(folder, fileName).delete()) {
                folder.delete();
            }
        }
    }

    /** Files.createTempDirectory would do, but seeding its SecureRandom takes longer than all the rest. */
    private static Path createFresh(Path parent, FileAttribute<?>... attributes) throws IOException {
        for (int attempt = 1;; attempt++) {
            try {
                return Files.createDirectory(parent.resolve(PREFIX.concat(Long.toHexString(System.nanoTime()))),
                    attributes);
            } catch (FileAlreadyExistsException taken) {
                if (attempt == NAME_ATTEMPTS) {
                    throw taken;
                }
            }
        }
    }

    private static Path keepToOwner(Path folder) throws IOException {
        try {
            AclFileAttributeView view = Files.getFileAttributeView(folder, AclFileAttributeView.class);
            view.setAcl(List.of(AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPrincipal(view.getOwner())
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT).build()));
            String[] planted = folder.toFile().list();
            if (planted == null || planted.length > 0) {
                throw new IOException("another user has written to " + folder);
            }
            return folder;
        } catch (IOException unsafe) {
            folder.toFile().delete();
            throw unsafe;
        }
    }
}
