import type { CommandDefinition } from '../../system/commands/definition.ts';
import { CPYF } from './copy-file.ts';
import { DLTF } from './delete-file.ts';
import { CRTDUPOBJ } from './duplicate.ts';
import { RTVMBRD } from './member-description.ts';
import { MEMBER_COMMANDS } from './members.ts';
import { OVRDBF } from './override.ts';
import { RGZPFM } from './reorganize.ts';

export const FILE_COMMANDS: CommandDefinition[] = [...MEMBER_COMMANDS, CPYF, CRTDUPOBJ, DLTF, OVRDBF, RGZPFM, RTVMBRD];
