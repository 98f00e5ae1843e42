     FQSYSPRT   O    F  132        PRINTER PRTCTL(CONTROL)
     D CONTROL         DS
     D BEFORE                         3A
     D AFTER                          3A   INZ('003')
     D SKIPS                          6A
     D LINE                           3S 0
     C                   EXCEPT
       dsply %char(line);
     C                   EXCEPT
     C                   RETURN
     OQSYSPRT   E
     O                                            3 'ab '
     O                       *PLACE               6
