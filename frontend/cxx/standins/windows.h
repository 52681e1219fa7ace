// For branches that are parsed with _WIN32 defined. Its types and functions are
// declared on first use.
#pragma once
#pragma clang system_header
#define WINAPI
#define APIENTRY
#define CALLBACK
#define __stdcall
#define __cdecl
#define __declspec(...)
